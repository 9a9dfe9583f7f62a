import type { Statement } from "better-sqlite3";
import {
  HELD_ROW_COLUMNS,
  type HeldRow,
  heldRows,
  indexTweets,
  placementsOf,
  TallySheet,
} from "./derived.ts";
import { parseId } from "./ids.ts";
import type { Store } from "./open.ts";
import { type Outcome, outcomeOf, type Provenance } from "./outcome.ts";
import type { Collection, TweetRecord } from "./records.ts";
import { mergeRows, type TweetRow, toRow } from "./tweet-row.ts";
import { visible } from "./views.ts";

const COLUMNS = Object.keys(
  toRow({ id: "1", text: "", fidelity: "none", observedAt: 0 }),
) as (keyof TweetRow)[];

/**
 * Writes posts inside one transaction. A post that changes leaves the index and the tallies at
 * once and is listed in `temp.stale`; `finish` puts all of those back, in one pass.
 */
export class TweetWriter {
  readonly #store: Store;
  readonly #sheet = new TallySheet();
  readonly #find: Statement<[bigint], TweetRow>;
  readonly #findVisible: Statement<[bigint], HeldRow>;
  readonly #findHolding: Statement<[bigint, bigint, string], Provenance>;
  readonly #insert: Statement<TweetRow[keyof TweetRow][]>;
  readonly #replace: Statement<TweetRow[keyof TweetRow][]>;
  readonly #hold: Statement<[bigint, bigint, string, bigint, bigint]>;
  readonly #listAsStale: Statement<[bigint]>;
  readonly #unindex: Statement<[bigint]>;

  constructor(store: Store) {
    store.exec("CREATE TEMP TABLE IF NOT EXISTS stale (id INTEGER PRIMARY KEY)");
    this.#store = store;
    this.#find = store.prepare("SELECT * FROM tweets WHERE id = ?");
    this.#findVisible = store.prepare(
      `SELECT ${HELD_ROW_COLUMNS} FROM tweets WHERE id = ? AND ${visible("tweets")}`,
    );
    this.#findHolding = store.prepare(
      "SELECT from_export, from_sync FROM holdings WHERE (tweet_id, account, collection) = (?, ?, ?)",
    );
    // REPLACE would serve for new rows too, but takes a third longer.
    const intoTweets = `INTO tweets (${COLUMNS.join()}) VALUES (${COLUMNS.map(() => "?").join()})`;
    this.#insert = store.prepare(`INSERT ${intoTweets}`);
    this.#replace = store.prepare(`REPLACE ${intoTweets}`);
    this.#hold = store.prepare("REPLACE INTO holdings VALUES (?, ?, ?, ?, ?)");
    this.#listAsStale = store.prepare("INSERT OR IGNORE INTO temp.stale VALUES (?)");
    this.#unindex = store.prepare("DELETE FROM tweet_index WHERE rowid = ?");
  }

  put(account: bigint, from: Provenance, record: TweetRecord, collection: Collection): Outcome {
    const row = toRow(record);
    const stored = this.#find.get(row.id);
    const rowChanged = this.#merge(stored, row);

    const before = stored && this.#findHolding.get(row.id, account, collection);
    const fromExport = from.from_export | (before?.from_export ?? 0n);
    const fromSync = from.from_sync | (before?.from_sync ?? 0n);
    if (fromExport !== before?.from_export || fromSync !== before.from_sync) {
      if (stored && !before) this.#withdraw(row.id);
      this.#hold.run(row.id, account, collection, fromExport, fromSync);
    }

    if (record.editChain) this.#hideEarlierVersions(row.id, record.editChain);
    return outcomeOf(!before, rowChanged);
  }

  /** Forgets what only exports gave this collection, and each post that is then held by nobody. */
  clearExported(account: bigint, collection: Collection): void {
    const scope = { account, collection };
    const exported = "account = :account AND collection = :collection AND from_export";
    const leaving = this.#store
      .prepare<typeof scope, bigint>(
        `SELECT tweet_id FROM holdings WHERE ${exported} AND NOT from_sync`,
      )
      .pluck();
    for (const id of leaving.all(scope)) this.#withdraw(id);

    this.#store.prepare(`DELETE FROM holdings WHERE ${exported} AND NOT from_sync`).run(scope);
    this.#store.prepare(`UPDATE holdings SET from_export = 0 WHERE ${exported}`).run(scope);
    this.#store.exec(`
      DELETE FROM tweets
      WHERE NOT EXISTS (SELECT 1 FROM holdings WHERE tweet_id IN (tweets.id, tweets.superseded_by))`);
  }

  finish(): void {
    const store = this.#store;
    indexTweets(store, "main", heldRows(store, "temp.stale"), this.#sheet);
    store.exec("DELETE FROM temp.stale");
  }

  /** Gives whether the row changed. */
  #merge(stored: TweetRow | undefined, seen: TweetRow): boolean {
    const row = stored ? mergeRows(stored, seen) : seen;
    if (!stored) this.#listAsStale.run(row.id);
    else if (COLUMNS.some((column) => row[column] !== stored[column])) this.#withdraw(row.id);
    else return false;
    (stored ? this.#replace : this.#insert).run(...COLUMNS.map((column) => row[column]));
    return true;
  }

  /** Leaves a mark even for a version that we lack, which an older export may bring later. */
  #hideEarlierVersions(id: bigint, editChain: string[]): void {
    for (const version of editChain) {
      if ((parseId(version) ?? id) >= id) continue;
      const mark = toRow({ id: version, text: "", fidelity: "none", observedAt: 0, editChain });
      this.#merge(this.#find.get(mark.id), mark);
    }
  }

  /** Must run before the post or its holdings change, to take back what they counted for. */
  #withdraw(id: bigint): void {
    if (this.#listAsStale.run(id).changes === 0) return;
    const row = this.#findVisible.get(id);
    if (!row) return;
    this.#unindex.run(id);
    this.#sheet.count(row, placementsOf(row), -1);
  }
}
