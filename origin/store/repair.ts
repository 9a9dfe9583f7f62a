/** `db check` and `db reindex`. Both recompute the derived tables; one compares, one replaces. */
import { errorCode, errorMessage } from "../../contract/errors.ts";
import { heldRows, indexTweets, messageDocument, messageRows, type Schema } from "./derived.ts";
import { allowingSideFiles, checkpointIfRoom } from "./maintenance.ts";
import type { Store } from "./open.ts";

const INDEXES = ["tweet_index", "dm_index"];
const DERIVED = [...INDEXES, "tallies"];
/** FTS5 keeps each index in these ordinary tables. */
const SHADOW_SUFFIXES = ["data", "idx", "docsize", "config"];
/** SQLite's report of pages that no table owns, and of nothing else. They only waste room. */
const LOST_PAGES = /^\*\*\* in database main \*\*\*(\nPage \d+: never used)+$/;

export interface Problem {
  table: string;
  detail: string;
  /** Whether `db reindex` mends it. */
  isDerived: boolean;
}

export interface Indexed {
  tweets: number;
  messages: number;
}

export function check(store: Store): Problem[] {
  return allowingSideFiles(store, () => {
    store.exec("BEGIN");
    try {
      const damage = findDamage(store);
      return damage.length > 0 ? damage : findDrift(store);
    } finally {
      // Also discards the second copies, which would shadow the real tables on this connection.
      if (store.inTransaction) store.exec("ROLLBACK");
    }
  });
}

export function reindex(store: Store): Indexed {
  // Before the transaction, which could write no more once it had met a broken page.
  const broken = DERIVED.filter((table) => hasBrokenPages(store, table));
  const rebuild = (): Indexed => {
    for (const table of DERIVED) {
      const definition = definitionOf(store, table);
      if (broken.includes(table)) abandon(store, table);
      else drop(store, table);
      store.exec(definition);
    }
    return fill(store, "main");
  };
  const indexed = store.transaction(rebuild).immediate();
  // Beside other damage, a lost page may hold posts that a recovery tool could still save.
  const isMendable = (problem: Problem): boolean => problem.isDerived;
  if (checkFile(store).some(isMendable) && findDamage(store).every(isMendable)) {
    store.exec("VACUUM");
  }
  checkpointIfRoom(store);
  return indexed;
}

/** What SQLite can see by itself: broken pages, and rows that point at nothing. */
function findDamage(store: Store): Problem[] {
  const tables = store
    .prepare<[], string>("SELECT name FROM main.sqlite_schema WHERE type = 'table'")
    .pluck()
    .all();
  const checks: [table: string, sql: string][] = [
    ...tables.map((table): [string, string] => [table, `PRAGMA main.integrity_check("${table}")`]),
    [
      "holdings",
      "SELECT 'a held post is missing' FROM holdings WHERE tweet_id NOT IN (SELECT id FROM tweets) LIMIT 1",
    ],
    ["dm_messages", "SELECT 'a row has lost its parent' FROM pragma_foreign_key_check LIMIT 1"],
  ];
  const problems = checks.flatMap(([table, sql]) => complaints(store, table, sql));
  return problems.length > 0 ? problems : checkFile(store);
}

/** Only a check of the whole file looks for free and lost pages. */
function checkFile(store: Store): Problem[] {
  return complaints(store, "the file", "PRAGMA main.quick_check").map((problem) =>
    LOST_PAGES.test(problem.detail) ? { ...problem, isDerived: true } : problem,
  );
}

/**
 * A contentless index cannot tell that it disagrees with its table. So build a second one from
 * the table, and compare a checksum of where each token stands.
 */
function findDrift(store: Store): Problem[] {
  for (const table of DERIVED) {
    store.exec(definitionOf(store, table).replace(table, `temp.${table}`));
  }
  fill(store, "temp");

  const contents = (schema: Schema, table: string): string => {
    if (table === "tallies") return `SELECT * FROM ${schema}.tallies`;
    const tokens = `${schema}_${table}_tokens`;
    store.exec(
      `CREATE VIRTUAL TABLE temp.${tokens} USING fts5vocab (${schema}, ${table}, instance)`,
    );
    return `SELECT term, count(*), sum(doc % 2147483647 * (offset + 1) % 2147483629)
            FROM temp.${tokens} GROUP BY term`;
  };
  return DERIVED.flatMap((table) =>
    complaints(
      store,
      table,
      `WITH stored AS MATERIALIZED (${contents("main", table)}),
            wanted AS MATERIALIZED (${contents("temp", table)})
       SELECT 'it disagrees with the rows that it is made from' WHERE
         EXISTS (SELECT * FROM stored EXCEPT SELECT * FROM wanted) OR
         EXISTS (SELECT * FROM wanted EXCEPT SELECT * FROM stored)`,
    ),
  );
}

/** Runs a statement whose every row but "ok" is a complaint, as is failing on a corrupt page. */
function complaints(store: Store, table: string, sql: string): Problem[] {
  let details: string[];
  try {
    details = store.prepare<[], string>(sql).pluck().all();
  } catch (error) {
    if (!/^SQLITE_(CORRUPT|ERROR)/.test(errorCode(error) ?? "")) throw error;
    details = [errorMessage(error)];
  }
  const isDerived = DERIVED.some((name) => table.startsWith(name));
  return details
    .filter((detail) => detail !== "ok")
    .map((detail) => ({ table, detail, isDerived }));
}

function fill(store: Store, schema: Schema): Indexed {
  const tweets = indexTweets(store, schema, heldRows(store, "tweets"));
  const insert = store.prepare(`INSERT INTO ${schema}.dm_index (rowid, tokens) VALUES (?, ?)`);
  let messages = 0;
  for (const row of messageRows(store)) {
    messages += insert.run(row.key, messageDocument(row)).changes;
  }
  return { tweets, messages };
}

function definitionOf(store: Store, table: string): string {
  const definition = store.prepare("SELECT sql FROM main.sqlite_schema WHERE name = ?");
  return String(definition.pluck().get(table));
}

/** FTS5 opens an index in order to drop it, so first discard whatever could stop it opening. */
function drop(store: Store, table: string): void {
  if (INDEXES.includes(table)) {
    store.exec(definitionOf(store, table).replace(table, "temp.blank"));
    store.unsafeMode(true);
    for (const suffix of SHADOW_SUFFIXES) {
      store.exec(`DELETE FROM main.${table}_${suffix}`);
      store.exec(`INSERT INTO main.${table}_${suffix} SELECT * FROM temp.blank_${suffix}`);
    }
    store.unsafeMode(false);
    store.exec("DROP TABLE temp.blank");
  }
  store.exec(`DROP TABLE main.${table}`);
}

/** The ordinary tables that hold a derived one. */
function storageOf(table: string): string[] {
  return INDEXES.includes(table) ? SHADOW_SUFFIXES.map((suffix) => `${table}_${suffix}`) : [table];
}

function hasBrokenPages(store: Store, table: string): boolean {
  return storageOf(table).some(
    (name) => complaints(store, name, `PRAGMA main.quick_check("${name}")`).length > 0,
  );
}

/** Dropping walks a table's pages. This forgets them unread, and leaves them to VACUUM. */
function abandon(store: Store, table: string): void {
  store.unsafeMode(true);
  store.pragma("writable_schema = ON");
  const forget = store.prepare("DELETE FROM main.sqlite_schema WHERE tbl_name = ?");
  for (const name of [table, ...storageOf(table)]) forget.run(name);
  store.pragma("writable_schema = RESET");
  store.unsafeMode(false);
}
