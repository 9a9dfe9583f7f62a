/** The lists of followers and of followed accounts, which only the owner may read. */
import type { FollowListRecord, FollowRecord } from "../../../records/records.ts";
import { prepare } from "../../db/connection.ts";
import type { Scope } from "../scope.ts";

/** The lists that have been seen whole, and when. */
export function readFollowLists(scope: Scope): FollowListRecord[] {
  return prepare<FollowListRecord>(
    scope,
    "SELECT list, observed_at AS observedAt FROM own_follow_lists ORDER BY list",
  )
    .safeIntegers(false)
    .all();
}

/** Everyone on either list, by list and then by id. */
export function readFollows(scope: Scope): IterableIterator<FollowRecord> {
  return prepare<FollowRecord>(
    scope,
    `SELECT list, CAST(user_id AS TEXT) AS userId, observed_at AS observedAt
     FROM own_follows ORDER BY list, user_id`,
  )
    .safeIntegers(false)
    .iterate();
}
