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
    const result = work();
    // Only temporary tables can have changed, and later reads use those again.
    if (connection.inTransaction) prepareShared(store, "COMMIT").run();
    return result;
  } catch (error) {
    if (connection.inTransaction) connection.exec("ROLLBACK");
    throw explainFailure(error, store.path);
  }
}
