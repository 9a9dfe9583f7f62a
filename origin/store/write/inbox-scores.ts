/** A model's opinions of inbox items are kept, so that none is paid for twice. */
import type { Account } from "../db/accounts.ts";
import { prepare, type Store } from "../db/connection.ts";
import type { ModelScore } from "../read/owner/waiting.ts";
import { write } from "./writer.ts";

export async function saveScore(
  store: Store,
  account: Account,
  key: string,
  score: ModelScore,
): Promise<void> {
  const sql =
    "REPLACE INTO own_inbox_scores VALUES (:key, :model, :score, :summary, :reasoning, :now)";
  await write(store, () =>
    prepare({ store, account }, sql).run({ ...score, key, now: Date.now() }),
  );
}
