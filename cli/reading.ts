import { resolveHome } from "../origin/home.ts";
import { type Account, findAccount } from "../origin/store/accounts.ts";
import { type Store, withStore } from "../origin/store/open.ts";

/** Opens the database read-only, for the account that `--account` names or the default one. */
export function readAccount<T>(
  selector: string | undefined,
  read: (store: Store, account: Account) => T | Promise<T>,
): Promise<T> {
  return withStore(resolveHome().dbPath, "read", (store) =>
    read(store, findAccount(store, selector)),
  );
}
