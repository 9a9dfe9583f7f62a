/** What SQLite can see by itself: broken pages, and rows that point at nothing. */
import { errorCode, errorMessage } from "../../../contract/errors.ts";
import { connectionOf, type Store } from "../db/connection.ts";
import { DERIVED_TABLES } from "./schema.ts";

/** SQLite's report of pages that no table owns, and of nothing else. They only waste room. */
const LOST_PAGES = /^\*\*\* in database main \*\*\*(\nPage \d+: never used)+$/;
const DERIVED_NAME = new RegExp(`^acct_\\d+_(?:${DERIVED_TABLES.join("|")})`);

export interface Problem {
  table: string;
  detail: string;
  /** Whether `db reindex` mends it. */
  isDerived: boolean;
}

export function findDamage(store: Store): Problem[] {
  const tables = connectionOf(store)
    .prepare<[], string>("SELECT name FROM main.sqlite_schema WHERE type = 'table'")
    .pluck()
    .all();
  const checks: [table: string, sql: string][] = [
    ...tables.map((table): [string, string] => [table, `PRAGMA main.integrity_check("${table}")`]),
    ["dm_messages", "SELECT 'a row has lost its parent' FROM pragma_foreign_key_check LIMIT 1"],
  ];
  const problems = checks.flatMap(([table, sql]) => complaints(store, table, sql));
  return problems.length > 0 ? problems : checkFile(store);
}

/** Only a check of the whole file looks for free and lost pages. */
export function checkFile(store: Store): Problem[] {
  return complaints(store, "the file", "PRAGMA main.quick_check").map((problem) =>
    LOST_PAGES.test(problem.detail) ? { ...problem, isDerived: true } : problem,
  );
}

/** Runs a statement whose every row but "ok" is a complaint, as is failing on a corrupt page. */
export function complaints(store: Store, table: string, sql: string): Problem[] {
  let details: string[];
  try {
    details = connectionOf(store).prepare<[], string>(sql).pluck().all();
  } catch (error) {
    if (!/^SQLITE_(CORRUPT|ERROR)/.test(errorCode(error) ?? "")) throw error;
    details = [errorMessage(error)];
  }
  return details
    .filter((detail) => detail !== "ok")
    .map((detail) => ({ table, detail, isDerived: DERIVED_NAME.test(table) }));
}
