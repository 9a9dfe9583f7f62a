import { type AccountTables, execute, prepare } from "../db/connection.ts";
import { heldBits, type TweetRow } from "../db/rows.ts";
import { collectionsIn, viewsShowing } from "../db/views.ts";
import type { Schema } from "./schema.ts";

/** Changes to an account's counts by view or collection and by month, gathered in memory and written once. */
export class TallyChanges {
  readonly #changes = new Map<string, { bits: number; month: string; change: number }>();

  count(row: TweetRow, change: 1 | -1): void {
    const [bits, month] = [heldBits(row), monthOf(row.created_at)];
    const key = `${bits} ${month}`;
    const entry = this.#changes.get(key);
    if (entry) entry.change += change;
    else this.#changes.set(key, { bits, month, change });
  }

  applyTo(tables: AccountTables, schema: Schema): void {
    const add = prepare(
      tables,
      `INSERT INTO ${schema}.own_tallies VALUES (?, ?, ?)
       ON CONFLICT DO UPDATE SET count = count + excluded.count`,
    );
    for (const { bits, month, change } of this.#changes.values()) {
      for (const view of new Set([...viewsShowing(bits), ...collectionsIn(bits)]))
        add.run(view, month, change);
    }
    execute(tables, `DELETE FROM ${schema}.own_tallies WHERE count = 0`);
  }
}

function monthOf(timeMs: bigint | null): string {
  if (timeMs === null) return "";
  const date = new Date(Number(timeMs));
  return `${date.getUTCFullYear()}-${String(date.getUTCMonth() + 1).padStart(2, "0")}`;
}
