/** Removes an account from the home: its tables, and the files that are kept beside them. */
import { rmSync } from "node:fs";
import { dirname } from "node:path";
import { homeAt } from "./home.ts";
import { mediaFolder } from "./media/files.ts";
import type { Account } from "./store/db/accounts.ts";
import type { Store } from "./store/db/open.ts";
import { syncLockPath, withSyncLock } from "./store/db/sync-lock.ts";
import { removeVectorsOf } from "./store/vectors/writer.ts";
import { dropAccount, eraseFreePages } from "./store/write/accounts.ts";

export async function removeAccount(
  store: Store,
  account: Account,
): Promise<{ backup: string; warnings: string[] }> {
  // A sync that went on would create the account again.
  const backup = await withSyncLock(store, account, () => dropAccount(store, account.id));
  rmSync(syncLockPath(store, account), { force: true });
  removeVectorsOf(store, account.id);
  rmSync(mediaFolder(homeAt(dirname(store.path)), account), { recursive: true, force: true });
  return { backup, warnings: eraseFreePages(store) };
}
