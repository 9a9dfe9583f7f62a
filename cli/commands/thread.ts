import type { Command } from "commander";
import { readThread } from "../../origin/store/read/thread.ts";
import { accountOption, limitOption } from "../options.ts";
import { note, respond } from "../output.ts";
import { readAccount } from "../reading.ts";
import { renderTweet } from "../render-posts.ts";

export function define(command: Command): void {
  command
    .argument("<id-or-url>", "a post's id, or its link on x.com")
    .addOption(limitOption(200))
    .addOption(accountOption())
    .action(async (idOrUrl: string, options: { limit: number; account?: string }) => {
      const thread = await readAccount(options.account, (scope) =>
        readThread(scope, { idOrUrl, limit: options.limit }),
      );
      respond(command, thread, ({ items, anchorId }) =>
        items.map((item) => (item.id === anchorId ? "▶ " : "") + renderTweet(item)).join("\n\n"),
      );

      const [first] = thread.items;
      if (thread.truncated) note("\nThe thread is longer than this. Raise --limit to read more.");
      else if (first?.replyToId && !first.replyToTweet) {
        note(`\nThe first post answers ${first.replyToId}, which the archive does not hold.`);
      }
    });
}
