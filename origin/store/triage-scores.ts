/** A model's opinions of inbox items, kept so that none is paid for twice. */
import type { Account } from "./accounts.ts";
import type { Store } from "./open.ts";

export interface ModelScore {
  model: string;
  /** A whole number from 0 to 100. */
  score: number;
  summary: string;
  reasoning: string;
}

export function scoreFinder(
  store: Store,
  account: Account,
): (key: string) => ModelScore | undefined {
  const find = store
    .prepare<[bigint, string], ModelScore>(
      "SELECT model, score, summary, reasoning FROM inbox_scores WHERE (account, item_id) = (?, ?)",
    )
    .safeIntegers(false);
  return (key) => find.get(account.key, key);
}

export function saveScore(store: Store, account: Account, key: string, score: ModelScore): void {
  store
    .prepare(
      "REPLACE INTO inbox_scores VALUES (:account, :key, :model, :score, :summary, :reasoning, :now)",
    )
    .run({ ...score, account: account.key, key, now: Date.now() });
}
