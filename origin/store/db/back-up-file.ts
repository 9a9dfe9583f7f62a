/** `db backup`, which has to work when the database's own disk is full. */
import { errorCode } from "../../../contract/errors.ts";
import { connect, connectionOf } from "./connection.ts";
import { explainFailure } from "./failures.ts";
import { databaseMissing, readFormat } from "./format.ts";
import { backUp } from "./maintenance.ts";
import { withStore } from "./open.ts";

export async function backUpFile(path: string, target: string): Promise<string> {
  try {
    return await withStore(path, "read", (store) => backUp(store, target));
  } catch (error) {
    const cause = error instanceof Error ? error.cause : undefined;
    if (!errorCode(cause)?.startsWith("SQLITE_IOERR_SHM")) throw error;
    return backUpAlone(path, target);
  }
}

/**
 * Even a reader needs room for the -shm file, through which processes share the database. One that
 * locks the others out keeps that in memory, and only a writer may take such a lock.
 */
function backUpAlone(path: string, target: string): string {
  const store = connect(path, false);
  try {
    connectionOf(store).pragma("locking_mode = EXCLUSIVE");
    if (readFormat(store) === 0) throw databaseMissing(path);
    return backUp(store, target);
  } catch (error) {
    throw explainFailure(error, path);
  } finally {
    store.close();
  }
}
