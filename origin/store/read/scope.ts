/** Whose posts, and which of them the reader may see. */

import { COLLECTIONS, type Collection } from "../../records/records.ts";
import type { Account } from "../db/accounts.ts";
import type { Store } from "../db/connection.ts";
import { heldIn, isCurrent } from "../db/views.ts";

/** What a reader is kept to. Whatever is left out is not limited. */
export interface Limits {
  collections?: readonly Collection[];
  /** Epoch milliseconds; `untilMs` is exclusive. A post with no date is in no period. */
  sinceMs?: number;
  untilMs?: number;
  hide?: Hiding;
}

/** Posts that the reader must never learn of. */
export interface Hiding {
  /** In the query language. */
  queries: string[];
  postIds: string[];
  /** Whether Circle posts are among them. */
  circle: boolean;
}

/** One account in one state of the database. It can be used only inside `read`. */
export interface Scope {
  readonly store: Store;
  readonly account: Account;
  readonly limits: Omit<Limits, "hide">;
  /** The table of the ids that are hidden, if any is. */
  readonly hidden?: string;
}

export { read } from "./read.ts";

/** Whether the account may hold posts that this reader cannot see. */
export function isLimited(scope: Scope): boolean {
  return scope.hidden !== undefined || isScoped(scope);
}

/** Whether the reader is kept to some collections or to a period. */
export function isScoped({ limits }: Scope): boolean {
  return Object.values(limits).some((limit) => limit !== undefined);
}

/** SQL, to follow a condition: the post with this id is not hidden. */
export function andNotHidden({ hidden }: Scope, id: string): string {
  return hidden ? ` AND ${id} NOT IN ${hidden}` : "";
}

/** Those of the collections that the reader may see. */
export function allowed({ limits }: Scope, collections: readonly Collection[]): Collection[] {
  return collections.filter((name) => limits.collections?.includes(name) ?? true);
}

/**
 * SQL: the reader may know of the post under this alias, as a member of one of the collections.
 * This, and never the search index, authorises a read.
 */
export function inScope(
  scope: Scope,
  tweet: string,
  collections: readonly Collection[] = COLLECTIONS,
): string {
  const { sinceMs, untilMs } = scope.limits;
  let sql = heldIn(tweet, allowed(scope, collections));
  if (sinceMs !== undefined) sql += ` AND ${tweet}.created_at >= ${BigInt(sinceMs)}`;
  if (untilMs !== undefined) sql += ` AND ${tweet}.created_at < ${BigInt(untilMs)}`;
  return sql + andNotHidden(scope, `${tweet}.id`);
}

/** SQL: the post is in scope, and neither deleted nor an edit's earlier version. */
export function visible(scope: Scope, tweet: string, collections?: readonly Collection[]): string {
  return `(${inScope(scope, tweet, collections)} AND ${isCurrent(tweet)})`;
}

/** SQL: the account has replied to that post, in any of its versions. */
export function answered(scope: Scope, tweet: string): string {
  const repliedTo = (id: string): string => `EXISTS (
    SELECT 1 FROM own_tweets reply INDEXED BY own_tweets_by_parent
    WHERE reply.reply_to_id = ${id} AND ${visible(scope, "reply", ["authored"])})`;
  return `(${repliedTo(`${tweet}.id`)} OR EXISTS (
    SELECT 1 FROM own_tweets earlier
    WHERE earlier.superseded_by = ${tweet}.id AND ${repliedTo("earlier.id")}))`;
}
