import { connectionOf, prepareShared, type Store } from "./connection.ts";
import { explainFailure } from "./failures.ts";
import { requireCurrentFormat } from "./format.ts";

/**
 * Runs `work` on one state of the database, even while an import commits. The format is checked
 * within that state, since a restore can change it under an open connection.
 */
export function inSnapshot<T>(store: Store, work: () => T): T {
  const connection = connectionOf(store);
  if (connection.inTransaction) return work();
  try {
    prepareShared(store, "BEGIN").run();
    requireCurrentFormat(store);
    return work();
  } catch (error) {
    throw explainFailure(error, store.path);
  } finally {
    if (connection.inTransaction) prepareShared(store, "ROLLBACK").run();
  }
}
