import { type Command, Option } from "commander";
import { type SearchRequest, SORTS } from "../../contract/tweets.ts";
import { meaningOnce } from "../../origin/embed/describe.ts";
import { resolveHome } from "../../origin/home.ts";
import { markHidden, readHiding } from "../../origin/rules/marks.ts";
import {
  type ConversationMatches,
  type DmSearchRequest,
  type Message,
  searchMessages,
} from "../../origin/store/read/owner/messages.ts";
import { searchPosts } from "../../origin/store/read/search.ts";
import { limitOption, wholeNumber } from "../options.ts";
import { note, respond, wantsJson } from "../output.ts";
import { readAccount } from "../reading.ts";
import { renderAuthor, renderText, renderTime, renderTweet } from "../render-posts.ts";
import { addPostFilters, addQuery, queryOf } from "../search-options.ts";
import { paint, printableLine } from "../terminal.ts";

type TweetOptions = Omit<SearchRequest, "query"> & { account?: string };
type DmOptions = Omit<DmSearchRequest, "query"> & { account?: string };

export function define(search: Command): void {
  const tweets = addPostFilters(search.command("tweets"))
    .addOption(limitOption(20))
    .description("Search posts, or list them when there is no query")
    .option("--about <text>", "describe the post in any words; the best matches come first")
    .addOption(new Option("--sort <order>", "the order").choices(SORTS).default("recent"))
    .option("--until-id <id>", "continue after this post, the last of the page before")
    .action(async (words: string[], { account, ...request }: TweetOptions) => {
      const query = queryOf(tweets, words);
      const about = request.about?.trim() || undefined;
      const meaning = about === undefined ? undefined : await meaningOnce(resolveHome(), about);
      const hiding = await readHiding(resolveHome());
      const page = await readAccount(account, (scope) =>
        markHidden(scope, hiding, searchPosts(scope, { ...request, query, about, meaning })),
      );
      respond(tweets, page.items, (items) =>
        items.length > 0 ? items.map((item) => renderTweet(item, query)).join("\n\n") : "No posts.",
      );
      for (const message of page.notes) note(message);
      if (page.nextCursor && !wantsJson(tweets)) {
        note(`\nThere are more. Raise --limit, or add --until-id ${page.nextCursor.untilId}`);
      }
    });

  const dms = addQuery(search.command("dms"), "<query...>")
    .addOption(limitOption(20))
    .description("Search direct messages, which are never served over MCP")
    .option("--participant <handle>", "only conversations with this person")
    .option("--context <n>", "messages to show on each side of a match", wholeNumber(0), 0)
    .action(async (words: string[], { account, ...request }: DmOptions) => {
      const query = queryOf(dms, words) ?? "";
      const found = await readAccount(account, (scope) =>
        searchMessages(scope, { ...request, query }),
      );
      respond(dms, found, () =>
        found.length > 0
          ? found.map((conversation) => renderConversation(conversation, query)).join("\n\n")
          : "No messages.",
      );
    });
}

function renderConversation({ title, matches }: ConversationMatches, query: string): string {
  const renderMessage = ({ sender, direction, createdAt, text }: Message): string => {
    const who = direction === "outbound" ? "you" : renderAuthor(sender);
    return `${paint("dim", `${who} · ${renderTime(createdAt)}`)}\n${renderText(text, query)}`;
  };
  // Two matches close together share their context.
  const messages = new Map(
    matches
      .toReversed()
      .flatMap(({ before, message, after }) => [...before, message, ...after])
      .map((message) => [message.id, message]),
  );
  const heading = paint("bold", `── ${printableLine(title)}`);
  return [heading, ...[...messages.values()].map(renderMessage)].join("\n");
}
