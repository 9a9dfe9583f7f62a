import type { Statement } from "better-sqlite3";
import { type AccountTables, prepare } from "../db/connection.ts";
import { differs } from "./merge.ts";

/** `added` means new to that account and collection, even if the post itself was known. */
export type Outcome = "added" | "updated" | "unchanged";

interface Rules<Row> {
  table: string;
  key: keyof Row & string;
  merge(stored: Row, seen: Row): Row;
  /** Called before a row is written, while the table still holds what it replaces. */
  beforeChange?(row: Row, stored: Row | undefined): void;
}

/** A table in which a new copy of a row is merged with the stored one, and never just replaces it. */
export class MergingTable<Row extends object> {
  readonly #rules: Rules<Row>;
  readonly #columns: (keyof Row)[];
  readonly #find: Statement<unknown[], Row>;
  readonly #insert: Statement<unknown[]>;
  readonly #update: Statement<unknown[]>;

  constructor(tables: AccountTables, rules: Rules<Row>) {
    const { table, key } = rules;
    this.#rules = rules;
    this.#find = prepare(tables, `SELECT * FROM ${table} WHERE ${key} = ?`);
    const columns = this.#find.columns().map(({ name }) => name);
    const others = columns.filter((name) => name !== key);
    // The key comes last, so that the same values serve both statements.
    this.#columns = [...others, key] as (keyof Row)[];
    const marks = others.map(() => "?").join();
    this.#insert = prepare(tables, `INSERT INTO ${table} (${others}, ${key}) VALUES (${marks}, ?)`);
    this.#update = prepare(tables, `UPDATE ${table} SET (${others}) = (${marks}) WHERE ${key} = ?`);
  }

  /** Gives what was stored before, and what became of it. */
  put(seen: Row): { stored: Row | undefined; outcome: Outcome } {
    const stored = this.#find.get(seen[this.#rules.key]);
    const row = stored && differs(stored, seen) ? this.#rules.merge(stored, seen) : seen;
    if (stored && !differs(stored, row)) return { stored, outcome: "unchanged" };

    this.#rules.beforeChange?.(row, stored);
    (stored ? this.#update : this.#insert).run(...this.#columns.map((column) => row[column]));
    return { stored, outcome: stored ? "updated" : "added" };
  }
}
