/** Where every read begins: whose posts, and which of them the reader may see. */

import { COLLECTIONS, type Collection } from "../../records/records.ts";
import { type Account, findAccount } from "../db/accounts.ts";
import type { Store } from "../db/connection.ts";
import { inSnapshot } from "../db/snapshot.ts";
import { heldIn, isCurrent } from "../db/views.ts";
import { hiddenTable } from "./hidden.ts";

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

/** One account in one state of the database. It is of no use once `read` has returned. */
export interface Scope {
  readonly store: Store;
  readonly account: Account;
  readonly limits: Omit<Limits, "hide">;
  /** The table of the ids that are hidden, if any is. */
  readonly hidden?: string;
}

/**
 * Runs `work` on the account that an id or a handle names, or else the default one. The format and
 * the account are looked up in the same transaction that `work` reads in.
 */
export function read<T>(
  store: Store,
  selector: string | undefined,
  work: (scope: Scope) => T,
  { hide, ...limits }: Limits = {},
): T {
  return inSnapshot(store, () => {
    const owner: Scope = { store, account: findAccount(store, selector), limits: {} };
    return work({ ...owner, limits, hidden: hide && hiddenTable(owner, hide) });
  });
}

/** Whether the account may hold posts that this reader cannot see. */
export function isLimited({ limits, hidden }: Scope): boolean {
  return hidden !== undefined || Object.values(limits).some((limit) => limit !== undefined);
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
  if (scope.hidden) sql += ` AND ${tweet}.id NOT IN ${scope.hidden}`;
  return sql;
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
