import type { BirdclawInboxItem, BirdclawTweet } from "../../../contract/api/types.ts";
import { BirdgateError } from "../../../contract/errors.ts";
import { commonCalls, type Host, MAX_ROWS } from "./host.ts";
import { createClient } from "./request.ts";

export function elizaHost(): Host {
  const client = createClient(() => {
    // Where elizaOS's own client keeps the key that the user gave it.
    const key = localStorage.getItem(`eliza-api-key-${location.origin}`);
    return {
      query: { agentId: new URLSearchParams(location.search).get("agentId") ?? undefined },
      headers: key ? { "x-api-key": key } : undefined,
    };
  });
  return {
    ...commonCalls(client),

    async posts(listing) {
      const { tweets } = await client.get<{ tweets: BirdclawTweet[] }>("tweets", {
        ...listing,
        limit: MAX_ROWS,
      });
      return {
        posts: tweets.map((tweet) => ({
          ...tweet,
          url: `https://x.com/i/status/${encodeURIComponent(tweet.id)}`,
        })),
        note:
          tweets.length === MAX_ROWS
            ? `These are the newest ${MAX_ROWS}. Ask in the chat to search the rest.`
            : undefined,
      };
    },

    async inbox(kind) {
      const { items } = await client.get<{ items: BirdclawInboxItem[] }>("inbox", {
        kind,
        limit: MAX_ROWS,
      });
      return items.map((item) => ({ ...item, postId: /^mention:(.+)/.exec(item.id)?.[1] }));
    },

    ask,
  };
}

/** Never sends: the draft quotes someone else, so the owner reads it first. */
async function ask(draft: string): Promise<string> {
  // A frame inside another origin has no frameElement.
  const client = window.frameElement?.ownerDocument;
  // The tab also opens beside a group chat, which nothing from the archive may reach.
  if (client && !client.location.pathname.startsWith("/chat/")) {
    throw new BirdgateError("no_chat", "Open a private chat with the agent to ask about this.");
  }
  const box = client?.querySelector<HTMLTextAreaElement>('textarea[name="message"]:enabled');
  if (box) {
    // Unlike assigning `value`, this is a change that React notices.
    box.setRangeText(box.value ? `\n${draft}` : draft, box.value.length, box.value.length, "end");
    box.dispatchEvent(new Event("input", { bubbles: true }));
    box.focus();
    return "Your question is in the chat box, ready to send.";
  }
  try {
    await navigator.clipboard.writeText(draft);
  } catch (cause) {
    throw new BirdgateError("no_chat", "Open this page beside a chat to ask about a post.", {
      cause,
    });
  }
  return "Your question is on the clipboard. Paste it into the chat.";
}
