/** The first ids of a selection, in each order. */
import { prepare } from "../db/connection.ts";
import type { Selection } from "./selection.ts";

/** Ranking has to score every candidate, so it looks at only this many of the newest. */
const MAX_RANKED_MATCHES = 10_000;

/** The source is in id order, so this stops as soon as it has enough. */
export function newest(selection: Selection, limit: number): bigint[] {
  return firstIds(selection, `SELECT ${selection.id} ${selection.source} ORDER BY 1 DESC`, limit);
}

export function mostRelevant(selection: Selection, limit: number): bigint[] {
  const scored = `SELECT t.id, bm25(own_tweet_index) AS score ${selection.source}
    ORDER BY ${selection.id} DESC LIMIT ${MAX_RANKED_MATCHES}`;
  return firstIds(selection, `SELECT id FROM (${scored}) ORDER BY score, id DESC`, limit);
}

function firstIds({ scope, parameters }: Selection, sql: string, limit: number): bigint[] {
  return prepare<bigint>(scope, `${sql} LIMIT +:limit`)
    .pluck()
    .all({ ...parameters, limit: BigInt(limit) });
}
