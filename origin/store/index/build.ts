/** Adds posts and messages to the tables that are derived from them. */
import { COLLECTIONS } from "../../records/records.ts";
import { type AccountTables, execute, prepare } from "../db/connection.ts";
import type { MessageRow, TweetRow } from "../db/rows.ts";
import { heldIn, isCurrent } from "../db/views.ts";
import { messageDocument, tweetDocument } from "./documents.ts";
import type { Schema } from "./schema.ts";
import { TallyChanges } from "./tallies.ts";

const BATCH_ROWS = 1000;
/** From this many rows at once, the index is built as for an import and not as for a sync. */
const BULK_ROWS = 5000;
const SEGMENT_BYTES = 8 * 1024 * 1024;

/** SQL: the post `t` belongs in the index. */
export const IS_INDEXED = `${isCurrent("t")} AND ${heldIn("t", COLLECTIONS)}`;

export interface Indexing {
  schema: Schema;
  /** A table of the ids to add, none of which may be indexed yet. Default: every row. */
  ids?: string;
  onBatch?(indexed: number): void;
}

/** Gives how many were added. */
export function indexTweets(
  tables: AccountTables,
  indexing: Indexing,
  tallies = new TallyChanges(),
): number {
  const source = { table: "own_tweets", condition: IS_INDEXED, index: "own_tweet_index" };
  const indexed = addToIndex(tables, source, indexing, (row: TweetRow) => {
    tallies.count(row, 1);
    return tweetDocument(row);
  });
  tallies.applyTo(tables, indexing.schema);
  return indexed;
}

export function indexMessages(tables: AccountTables, indexing: Indexing): number {
  const source = { table: "own_dm_messages", condition: "true", index: "own_dm_index" };
  return addToIndex<MessageRow>(tables, source, indexing, messageDocument);
}

/** In rising order of id, because FTS5 writes out a segment whenever a rowid falls. */
function addToIndex<Row extends { id: bigint }>(
  tables: AccountTables,
  { table, condition, index }: { table: string; condition: string; index: string },
  { schema, ids = table, onBatch }: Indexing,
  documentOf: (row: Row) => string,
): number {
  const batchAfter = prepare<Row>(
    tables,
    `SELECT t.* FROM ${ids} wanted CROSS JOIN ${table} t USING (id)
     WHERE wanted.id > ? AND ${condition} ORDER BY wanted.id LIMIT ${BATCH_ROWS}`,
  );
  const insert = prepare(tables, `INSERT INTO ${schema}.${index} (rowid, tokens) VALUES (?, ?)`);
  const command = (columns: string, values: string): void =>
    execute(tables, `INSERT INTO ${schema}.${index} (${columns}) VALUES (${values})`);

  let indexed = 0;
  for (let rows = batchAfter.all(0n); rows.length > 0; rows = batchAfter.all(rows.at(-1)?.id)) {
    for (const row of rows) insert.run(row.id, documentOf(row));
    indexed += rows.length;
    onBatch?.(indexed);
    // Larger segments need fewer merges on the way.
    if (indexed === BULK_ROWS) command(`${index}, rank`, `'hashsize', ${SEGMENT_BYTES}`);
  }
  // One segment is the quickest to search.
  if (indexed >= BULK_ROWS) command(index, "'optimize'");
  return indexed;
}
