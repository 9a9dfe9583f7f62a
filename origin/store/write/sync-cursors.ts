/** Where each collection's sync stands. */
import type { SyncCollection } from "../../../contract/triage.ts";
import type { Account } from "../db/accounts.ts";
import { prepare, type Store } from "../db/connection.ts";
import { inSnapshot } from "../db/snapshot.ts";
import { bitsOf } from "../db/views.ts";

/** The JSON that `saveCursor` was last given. */
export function loadCursor(
  store: Store,
  account: Account,
  collection: SyncCollection,
): string | undefined {
  const sql = "SELECT state FROM own_sync_cursors WHERE collection = ?";
  return inSnapshot(store, () => prepare<string>({ store, account }, sql).pluck().get(collection));
}

/** Belongs in the transaction that stores the page. */
export function saveCursor(
  store: Store,
  account: Account,
  collection: SyncCollection,
  json: string,
): void {
  const save = prepare({ store, account }, "REPLACE INTO own_sync_cursors VALUES (?, ?, ?)");
  save.run(collection, json, Date.now());
}

export function hasSynced(store: Store, account: Account): boolean {
  const sql = "SELECT 1 FROM own_sync_cursors";
  return inSnapshot(store, () => prepare({ store, account }, sql).get() !== undefined);
}

/** The highest id in the collection, or in the part of it that came from an export. */
export function newestId(
  store: Store,
  account: Account,
  collection: SyncCollection,
  among: "all" | "exported",
): string | undefined {
  const sources = among === "exported" ? "from_export" : "(from_export | from_sync)";
  const rows =
    collection === "dms"
      ? `own_dm_messages WHERE ${sources}`
      : `own_tweets WHERE ${sources} & ${bitsOf([collection])}`;
  return inSnapshot(store, () =>
    prepare<bigint>({ store, account }, `SELECT id FROM ${rows} ORDER BY id DESC LIMIT 1`)
      .pluck()
      .get()
      ?.toString(),
  );
}
