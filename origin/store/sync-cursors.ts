import type { SyncCollection } from "../../contract/triage.ts";
import type { Account } from "./accounts.ts";
import type { Store } from "./open.ts";

/** The JSON that `saveCursor` was last given. */
export function loadCursor(
  store: Store,
  account: Account,
  collection: SyncCollection,
): string | undefined {
  return store
    .prepare<[bigint, string], string>(
      "SELECT state FROM sync_cursors WHERE (account, collection) = (?, ?)",
    )
    .pluck()
    .get(account.key, collection);
}

/** Belongs in the transaction that stores the page. */
export function saveCursor(
  store: Store,
  account: Account,
  collection: SyncCollection,
  json: string,
): void {
  store
    .prepare("REPLACE INTO sync_cursors VALUES (?, ?, ?, ?)")
    .run(account.key, collection, json, Date.now());
}

export function hasSynced(store: Store, account: Account): boolean {
  const cursor = store.prepare("SELECT 1 FROM sync_cursors WHERE account = ?").get(account.key);
  return cursor !== undefined;
}

/** The highest id in the collection, or in the part of it that came from an export. */
export function newestId(
  store: Store,
  account: Account,
  collection: SyncCollection,
  among: "all" | "exported",
): string | undefined {
  const rows =
    collection === "dms"
      ? "id FROM dm_messages WHERE"
      : "tweet_id FROM holdings WHERE collection = :collection AND";
  return store
    .prepare<object, bigint>(`
      SELECT ${rows} account = :account ${among === "exported" ? "AND from_export" : ""}
      ORDER BY 1 DESC LIMIT 1`)
    .pluck()
    .get({ account: account.key, collection })
    ?.toString();
}
