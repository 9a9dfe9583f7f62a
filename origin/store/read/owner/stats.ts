/** Counts of all that an account holds. They ignore a scope's limits, so they are for the owner. */

import { prepare } from "../../db/connection.ts";
import { tweetsOf, type View } from "../../db/views.ts";
import { answered, type Scope, visible } from "../scope.ts";
import { sizeOf } from "../selection.ts";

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

export function readStats(scope: Scope): Stats {
  const owner = BigInt(scope.account.userId);
  const lastSenders = prepare<bigint | null>(
    scope,
    `SELECT (SELECT sender_id FROM own_dm_messages
             WHERE conversation_id = c.id ORDER BY id DESC LIMIT 1)
     FROM own_dm_conversations c`,
  )
    .pluck()
    .all()
    .filter((sender) => sender !== null);
  const waitingMentions = prepare(
    scope,
    `SELECT count(*) FROM ${tweetsOf("mentions", "t")}
     WHERE ${visible(scope, "t", ["mentions"])} AND t.author_id IS NOT ? AND NOT ${answered(scope, "t")}`,
  )
    .pluck()
    .get(owner);

  const needsReply = lastSenders.filter((sender) => sender !== owner).length;
  return {
    home: sizeOf(scope, "home"),
    mentions: sizeOf(scope, "mentions"),
    authored: sizeOf(scope, "authored"),
    likes: sizeOf(scope, "likes"),
    bookmarks: sizeOf(scope, "bookmarks"),
    all: sizeOf(scope, "all"),
    dms: lastSenders.length,
    needsReply,
    inbox: Number(waitingMentions) + needsReply,
  };
}

/** Posts per month, oldest first. Empty months and undated posts are left out. */
export function readActivity(scope: Scope, view: View): MonthCount[] {
  return prepare<MonthCount>(
    scope,
    "SELECT month, count FROM own_tallies WHERE view = ? AND month <> '' ORDER BY month",
  )
    .safeIntegers(false)
    .all(view);
}
