import { errorCode } from "../contract/errors.ts";
import { loadSqlite } from "./sqlite.ts";

export interface Lock {
  release(): void;
}

/**
 * Undefined while someone else holds it. The lock is SQLite's, on an empty file, so the system
 * releases it when its holder dies and it cannot go stale.
 */
export function tryLock(path: string): Lock | undefined {
  const Sqlite = loadSqlite();
  const file = new Sqlite(path, { timeout: 0 });
  try {
    file.exec("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE");
    return { release: () => void file.close() };
  } catch (error) {
    file.close();
    if (errorCode(error) === "SQLITE_BUSY") return undefined;
    throw error;
  }
}
