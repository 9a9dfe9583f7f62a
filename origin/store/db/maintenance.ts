import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { BirdgateError, errorCode } from "../../../contract/errors.ts";
import { removeAbandoned } from "../../abandoned.ts";
import { connectionOf, type Store } from "./connection.ts";

const BACKUPS_FOLDER = "birdgate-backups";
const PARTIAL_COPY = /^(.+)\.(\d+)\.partial(?:-journal)?$/;

/**
 * Copies one consistent snapshot, while others go on reading and writing, and gives its path.
 * Cannot run inside `write`.
 */
export function backUp(store: Store, path = datedBackupPath(store)): string {
  if (existsSync(path)) {
    throw new BirdgateError(
      "backup_exists",
      `${path} exists already, and a backup never overwrites. Give a new file's name.`,
    );
  }
  // Renamed when whole, so that a file under the backup's name can always be trusted.
  const partial = `${path}.${process.pid}.partial`;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  removeAbandonedCopies(path);
  rmSync(partial, { force: true });
  writeFileSync(partial, "", { mode: 0o600, flag: "wx" });
  try {
    allowingSideFiles(store, () => connectionOf(store).prepare("VACUUM INTO ?").run(partial));
    renameSync(partial, path);
    return path;
  } finally {
    rmSync(partial, { force: true });
  }
}

/** Moves the write-ahead log into the main file and gives its space back. */
export function checkpoint(store: Store): void {
  connectionOf(store).pragma("wal_checkpoint(TRUNCATE)");
}

/** A commit is safe in the log, so a disk too full to move it must not make it look failed. */
export function checkpointIfRoom(store: Store): void {
  try {
    checkpoint(store);
  } catch (error) {
    if (!/^SQLITE_(FULL|IOERR)/.test(errorCode(error) ?? "")) throw error;
  }
}

/** Lets a reader write a copy or a temporary table. The database itself stays read-only. */
export function allowingSideFiles<T>(store: Store, work: () => T): T {
  const connection = connectionOf(store);
  connection.pragma("query_only = OFF");
  try {
    return work();
  } finally {
    if (connection.readonly) connection.pragma("query_only = ON");
  }
}

function datedBackupPath(store: Store): string {
  const stamp = new Date().toISOString().replace(/[:.]/g, "-");
  return join(dirname(store.path), BACKUPS_FOLDER, `${stamp}.sqlite`);
}

/** In a folder of the user's, only those of this very backup are known to be ours. */
function removeAbandonedCopies(path: string): void {
  const folder = dirname(path);
  removeAbandoned(folder, (name) => {
    const [, target, pid] = PARTIAL_COPY.exec(name) ?? [];
    return target === basename(path) || basename(folder) === BACKUPS_FOLDER ? pid : undefined;
  });
}
