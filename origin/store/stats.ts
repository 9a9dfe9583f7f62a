import type { Account } from "./accounts.ts";
import type { Store } from "./open.ts";
import { answered, type View, visible } from "./views.ts";

export interface Stats extends Record<View, number> {
  /** Conversations that have a message. */
  dms: number;
  /** Conversations in which someone else had the last word. */
  needsReply: number;
  /** Those, and the mentions that the account has not answered. */
  inbox: number;
}

/** The counts of a database that has no account yet. */
export const NO_STATS: Stats = {
  home: 0,
  mentions: 0,
  authored: 0,
  likes: 0,
  bookmarks: 0,
  all: 0,
  dms: 0,
  needsReply: 0,
  inbox: 0,
};

export interface MonthCount {
  /** `YYYY-MM`, in UTC. */
  month: string;
  count: number;
}

export function countInView(store: Store, account: Account, view: View): number {
  const sum = store.prepare("SELECT sum(count) FROM tallies WHERE account = ? AND view = ?");
  return Number(sum.pluck().get(account.key, view));
}

export function readStats(store: Store, account: Account): Stats {
  const scope = { account: account.key, userId: BigInt(account.userId) };
  const lastSenders = store
    .prepare<object, bigint | null>(`
      SELECT (SELECT sender_id FROM dm_messages
              WHERE account = :account AND conversation_id = c.id ORDER BY id DESC LIMIT 1)
      FROM dm_conversations c WHERE account = :account`)
    .pluck()
    .all(scope)
    .filter((sender) => sender !== null);
  const waitingMentions = store
    .prepare(`
      SELECT count(*) FROM holdings h CROSS JOIN tweets t ON t.id = h.tweet_id
      WHERE h.account = :account AND h.collection = 'mentions'
        AND ${visible("t")} AND t.author_id IS NOT :userId AND NOT ${answered("t")}`)
    .pluck()
    .get(scope);

  const count = (view: View): number => countInView(store, account, view);
  const needsReply = lastSenders.filter((sender) => sender !== scope.userId).length;
  return {
    home: count("home"),
    mentions: count("mentions"),
    authored: count("authored"),
    likes: count("likes"),
    bookmarks: count("bookmarks"),
    all: count("all"),
    dms: lastSenders.length,
    needsReply,
    inbox: Number(waitingMentions) + needsReply,
  };
}

/** Posts per month, oldest first. Empty months and undated posts are left out. */
export function readActivity(store: Store, account: Account, view: View): MonthCount[] {
  return store
    .prepare<[bigint, View], MonthCount>(
      "SELECT month, count FROM tallies WHERE account = ? AND view = ? AND month <> '' ORDER BY month",
    )
    .safeIntegers(false)
    .all(account.key, view);
}
