import { closeSync, existsSync, mkdirSync, openSync, statSync } from "node:fs";
import { dirname } from "node:path";
import type { Database } from "better-sqlite3";
import { BirdgateError } from "../../contract/errors.ts";
import { bindingFailure, loadSqlite } from "../../system/sqlite.ts";
import { explainFailure } from "./failures.ts";
import { CURRENT_FORMAT, migrate, readFormat } from "./format.ts";

/** A connection. It gives every integer as a BigInt, so that no id is ever rounded. */
export type Store = Database;

/**
 * - `read` can change nothing, and so refuses an older format.
 * - `write` migrates an older format.
 * - `create` is `write` that also makes a missing database.
 * - `migrate` is `write` that leaves the migration to its caller.
 */
export type Mode = "read" | "write" | "create" | "migrate";

const LOCK_WAIT_MS = 10_000;
const WRITER_CACHE_KIB = 32 * 1024;

export function openStore(path: string, mode: Mode): Store {
  if (mode === "create") createPrivately(path);
  else if (!existsSync(path)) throw missing(path);
  // A writer that closes moves the log into the file, even a file that it has just refused.
  if (mode !== "read" && hasLog(path)) vet(path);

  const store = connect(path, mode === "read");
  try {
    const format = readFormat(store);
    if (format === 0 && mode !== "create") throw missing(path);
    if (mode === "read") prepareToRead(store, format);
    else prepareToWrite(store);
    if (mode === "write" || mode === "create") migrate(store);
    return store;
  } catch (error) {
    store.close();
    throw explainFailure(error, path);
  }
}

/** Opens the database for as long as `use` takes. */
export async function withStore<T>(
  path: string,
  mode: Mode,
  use: (store: Store) => T | Promise<T>,
): Promise<T> {
  const store = openStore(path, mode);
  try {
    return await use(store);
  } catch (error) {
    throw explainFailure(error, path);
  } finally {
    store.close();
  }
}

/** A bare connection to any existing SQLite file. */
export function connect(path: string, readonly: boolean): Store {
  const Sqlite = loadSqlite();
  try {
    const store = new Sqlite(path, { readonly, fileMustExist: true, timeout: LOCK_WAIT_MS });
    return store.defaultSafeIntegers(true);
  } catch (error) {
    throw bindingFailure(error) ?? explainFailure(error, path);
  }
}

/** A new database must not start beside an old one's log, which SQLite would replay into it. */
export function refuseStrayLog(path: string): void {
  // In this order, since another command that is creating the database makes the file first.
  if (hasLog(path) && !existsSync(path)) {
    throw new BirdgateError(
      "database_stray_log",
      `${path}-wal holds the last writes of a database that is no longer there. Move it to where that file went, or delete it if the file is gone for good.`,
    );
  }
}

/** Whether commits may be waiting in the write-ahead log. Readers leave an empty one behind. */
function hasLog(path: string): boolean {
  return Boolean(statSync(`${path}-wal`, { throwIfNoEntry: false })?.size);
}

/** Refuses a file that is not ours to change, through a connection that cannot change it. */
function vet(path: string): void {
  const store = connect(path, true);
  try {
    readFormat(store);
  } catch (error) {
    throw explainFailure(error, path);
  } finally {
    store.close();
  }
}

/** SQLite would make the file 0644. Its -wal and -shm files take the mode that we give it. */
function createPrivately(path: string): void {
  // Closing any descriptor of a file drops all of this process's locks on it.
  if (existsSync(path)) return;
  refuseStrayLog(path);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  closeSync(openSync(path, "a", 0o600));
}

function prepareToRead(store: Store, format: number): void {
  if (format < CURRENT_FORMAT) {
    throw new BirdgateError(
      "database_older",
      `${store.name} has format ${format}, and this birdgate reads format ${CURRENT_FORMAT}. Run \`birdgate db migrate\`, which backs it up first.`,
    );
  }
  store.pragma("query_only = ON");
}

function prepareToWrite(store: Store): void {
  store.pragma("journal_mode = WAL");
  // Synced posts are paid for, so a commit must survive a power cut.
  store.pragma("synchronous = FULL");
  store.pragma(`cache_size = -${WRITER_CACHE_KIB}`);
}

function missing(path: string): BirdgateError {
  return new BirdgateError(
    "database_missing",
    `There is no database at ${path}. Run \`birdgate import archive PATH\`, or \`birdgate init --demo\` to look around first.`,
  );
}
