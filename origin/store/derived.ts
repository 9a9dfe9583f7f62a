/** The search indexes and the tallies: what is computed from the tables and can be made again. */
import { hasLink, tokensOfText } from "../search/document.ts";
import { facet } from "../search/facets.ts";
import type { Store } from "./open.ts";
import type { TweetRow } from "./tweet-row.ts";
import { type View, viewsOf, visible } from "./views.ts";

const BATCH_ROWS = 1000;
/** From this many rows at once, the index is built as for an import and not as for a sync. */
const BULK_ROWS = 5000;
const SEGMENT_BYTES = 8 * 1024 * 1024;

/** A visible post, with its holdings as `account:collection` pairs joined by commas. */
export interface HeldRow extends TweetRow {
  holdings: string | null;
}

export const HELD_ROW_COLUMNS = `tweets.*,
  (SELECT group_concat(account || ':' || collection) FROM holdings WHERE tweet_id = tweets.id) AS holdings`;

export interface MessageRow {
  key: bigint;
  account: bigint;
  sender_id: bigint;
  media_count: bigint;
  text: string;
}

/**
 * The visible posts among `ids` (a table with an `id` column), in rising order: FTS5 writes out
 * a segment whenever a rowid falls. Read in batches, so the caller may write between rows.
 */
export function* heldRows(store: Store, ids: "tweets" | "temp.stale"): Generator<HeldRow> {
  const batchAfter = store.prepare<[bigint], HeldRow>(`
    SELECT ${HELD_ROW_COLUMNS} FROM ${ids} AS wanted CROSS JOIN tweets USING (id)
    WHERE wanted.id > ? AND ${visible("tweets")} ORDER BY wanted.id LIMIT ${BATCH_ROWS}`);
  yield* inBatches(batchAfter.all.bind(batchAfter), (row) => row.id);
}

export function* messageRows(store: Store): Generator<MessageRow> {
  const batchAfter = store.prepare<[bigint], MessageRow>(
    `SELECT * FROM dm_messages WHERE key > ? ORDER BY key LIMIT ${BATCH_ROWS}`,
  );
  yield* inBatches(batchAfter.all.bind(batchAfter), (row) => row.key);
}

function* inBatches<Row>(
  after: (key: bigint) => Row[],
  keyOf: (row: Row) => bigint,
): Generator<Row> {
  let last = 0n;
  for (let batch = after(last); batch.length > 0; batch = after(last)) {
    for (const row of batch) {
      last = keyOf(row);
      yield row;
    }
  }
}

export interface Placement {
  account: bigint;
  view: View;
}

/** Each view, of each account, in which the post appears. */
export function placementsOf(row: HeldRow): Placement[] {
  const placements: Placement[] = [];
  for (const holding of row.holdings?.split(",") ?? []) {
    const [key = "", collection = ""] = holding.split(":");
    const account = BigInt(key);
    for (const view of viewsOf(collection)) {
      const isNew = !placements.some((known) => known.account === account && known.view === view);
      if (isNew) placements.push({ account, view });
    }
  }
  return placements;
}

export function tweetDocument(row: TweetRow, placements: Placement[]): string {
  const tokens = tokensOfText(row.text);
  for (const { account, view } of placements) tokens.push(facet.scope(account, view));

  if (row.author_id) tokens.push(facet.user("from", row.author_id));
  if (row.author_handle) tokens.push(facet.handle("from", row.author_handle));
  if (row.reply_to_user_id) tokens.push(facet.user("to", row.reply_to_user_id));
  if (row.reply_to_handle) tokens.push(facet.handle("to", row.reply_to_handle));
  // On X a repost reads "RT @name: …", so its owner will look for it under that name.
  if (row.is_repost && row.author_handle) tokens.push(...mentionOf(row.author_handle));

  // A like keeps only its text, so there a link is all that shows of one.
  if (row.urls || (!row.media && hasLink(row.text))) tokens.push(facet.trait("has:links"));
  if (row.media) tokens.push(facet.trait("has:media"));
  if (row.reply_to_id) tokens.push(facet.trait("is:reply"));
  if (row.is_repost) tokens.push(facet.trait("is:repost"));
  if (row.quoted_id) tokens.push(facet.trait("is:quote"));
  return tokens.join(" ");
}

function mentionOf(handle: string): string[] {
  return /^\w+$/.test(handle) ? [`@${handle.toLowerCase()}`] : [];
}

export function messageDocument(row: MessageRow): string {
  const tokens = tokensOfText(row.text);
  tokens.push(facet.scope(row.account, "dms"), facet.user("from", row.sender_id));
  if (hasLink(row.text)) tokens.push(facet.trait("has:links"));
  if (row.media_count > 0n) tokens.push(facet.trait("has:media"));
  return tokens.join(" ");
}

/** Changes to `tallies`, gathered in memory and written once. */
export class TallySheet {
  readonly #changes = new Map<string, Placement & { month: string; change: number }>();

  count(row: TweetRow, placements: Placement[], change: 1 | -1): void {
    const month = monthOf(row.created_at);
    for (const { account, view } of placements) {
      const key = `${account} ${view} ${month}`;
      const entry = this.#changes.get(key);
      if (entry) entry.change += change;
      else this.#changes.set(key, { account, view, month, change });
    }
  }

  applyTo(store: Store, schema: Schema): void {
    const add = store.prepare(`
      INSERT INTO ${schema}.tallies VALUES (:account, :view, :month, :change)
      ON CONFLICT DO UPDATE SET count = count + excluded.count`);
    for (const entry of this.#changes.values()) if (entry.change !== 0) add.run(entry);
    store.exec(`DELETE FROM ${schema}.tallies WHERE count = 0`);
  }
}

function monthOf(timeMs: bigint | null): string {
  if (timeMs === null) return "";
  const date = new Date(Number(timeMs));
  return `${date.getUTCFullYear()}-${String(date.getUTCMonth() + 1).padStart(2, "0")}`;
}

/** `temp` holds the second copy that `db check` compares the real one with. */
export type Schema = "main" | "temp";

/** Adds posts that are in neither the index nor the tallies to both. Gives how many. */
export function indexTweets(
  store: Store,
  schema: Schema,
  rows: Iterable<HeldRow>,
  sheet = new TallySheet(),
): number {
  const insert = store.prepare(`INSERT INTO ${schema}.tweet_index (rowid, tokens) VALUES (?, ?)`);
  const command = (columns: string, values: string): unknown =>
    store.exec(`INSERT INTO ${schema}.tweet_index (${columns}) VALUES (${values})`);

  let indexed = 0;
  for (const row of rows) {
    const placements = placementsOf(row);
    if (placements.length === 0) continue;
    insert.run(row.id, tweetDocument(row, placements));
    sheet.count(row, placements, 1);
    indexed += 1;
    // Larger segments need fewer merges on the way.
    if (indexed === BULK_ROWS) command("tweet_index, rank", `'hashsize', ${SEGMENT_BYTES}`);
  }
  // One segment is the quickest to search.
  if (indexed >= BULK_ROWS) command("tweet_index", "'optimize'");
  sheet.applyTo(store, schema);
  return indexed;
}
