import { type MonthCount, type PostsPage, WEB_TOKEN_HEADER } from "../../../contract/api/browse.ts";
import type { Inbox, InboxItem } from "../../../contract/triage.ts";
import type { Thread, Tweet } from "../../../contract/tweets.ts";
import type { Listing } from "../tabs.ts";
import { nextMonth } from "../text/months.ts";
import type { View } from "../view.ts";
import { commonCalls, type Host, MAX_ROWS, type ShownItem, type ShownPost } from "./host.ts";
import { createClient } from "./request.ts";

const BATCH_ROWS = 30;
const RANKING_NOTE = `These are the best ${MAX_ROWS} of the newest matches. Choose Newest to go through them all.`;

export function originHost(): Host {
  const client = createClient();
  return {
    ...commonCalls(client),

    async posts(listing, view, untilId) {
      const { q, sort, month } = view;
      const page = await client.get<PostsPage>("posts", {
        ...scope(listing, view),
        ...(month && { since: startOf(month), until: startOf(nextMonth(month)) }),
        q,
        sort,
        untilId,
        // Relevance order has no next page.
        limit: sort === "relevance" ? MAX_ROWS : BATCH_ROWS,
      });
      return {
        posts: page.items.map((item) => ({ ...shownPost(item), matches: item.matches })),
        next: page.nextCursor?.untilId,
        note: page.hasMore && !page.nextCursor ? RANKING_NOTE : undefined,
      };
    },

    inbox: async (kind) =>
      (await client.get<Inbox>("triage", { kind, limit: MAX_ROWS })).items.map(shownItem),

    explorer: {
      overview: () => client.get("overview"),
      activity: async (listing, view) =>
        (await client.get<{ months: MonthCount[] }>("activity", scope(listing, view))).months,
      async thread(id) {
        const { items, ...thread } = await client.get<Thread>("thread", { id });
        return { ...thread, posts: items.map(shownPost) };
      },
      digest: (period, useModel) => client.post("report", { period, useModel }),
      unlock: (token) =>
        createClient(() => ({ headers: { [WEB_TOKEN_HEADER]: token } })).post("session", {}),
    },
  };
}

function scope(listing: Listing, view: View) {
  return view.all ? { resource: "all" } : listing;
}

function startOf(month: string): string {
  return `${month}-01T00:00:00Z`;
}

function shownPost(tweet: Tweet): ShownPost {
  return {
    ...tweet,
    authorHandle: tweet.author?.handle ?? null,
    authorName: tweet.author?.displayName ?? null,
    details: tweet,
  };
}

export function shownItem(item: InboxItem): ShownItem {
  return {
    ...item,
    kind: item.entityKind,
    participantHandle: item.participant.handle,
    participantName: item.participant.displayName,
    postId: item.entityKind === "mention" ? item.entityId : undefined,
  };
}
