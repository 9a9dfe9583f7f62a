import { BirdgateError, errorCode } from "../../contract/errors.ts";
import { loadSqlite } from "./binding.ts";
import { explainFailure } from "./failures.ts";
import type { Store } from "./open.ts";
import type { ProfileRecord } from "./records.ts";

/**
 * Runs `work` as the account's only sync. The lock is SQLite's, on an empty file beside the
 * database, so the system releases it when its holder dies and it cannot go stale.
 */
export async function withSyncLock<T>(
  store: Store,
  user: ProfileRecord,
  work: () => Promise<T>,
): Promise<T> {
  const path = `${store.name}.sync-${user.userId}.lock`;
  const Sqlite = loadSqlite();
  const lock = new Sqlite(path, { timeout: 0 });
  try {
    lock.exec("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE");
  } catch (cause) {
    lock.close();
    if (errorCode(cause) !== "SQLITE_BUSY") throw explainFailure(cause, path);
    const message = `@${user.handle} is being synced already. Try again when that has finished.`;
    throw new BirdgateError("sync_running", message, { cause });
  }
  try {
    return await work();
  } finally {
    lock.close();
  }
}
