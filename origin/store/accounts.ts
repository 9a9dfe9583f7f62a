import { BirdgateError } from "../../contract/errors.ts";
import type { Store } from "./open.ts";

export interface Account {
  /** What the tables' `account` columns hold. */
  key: bigint;
  /** `acct_` and X's user id, so it names the same person in any database. */
  id: string;
  userId: string;
  /** Without the `@`. */
  handle: string;
  displayName: string | null;
  isDemo: boolean;
}

/** birdclaw's id for its one imported account, which settings written for it still use. */
const DEFAULT_ACCOUNT_ALIAS = "acct_primary";

/** The default account comes first: the earliest real one, else the demo. */
export function listAccounts(store: Store): Account[] {
  return store
    .prepare<[], Omit<Account, "isDemo"> & { isDemo: bigint }>(`
      SELECT key, 'acct_' || user_id AS id, CAST(user_id AS TEXT) AS userId, handle,
             display_name AS displayName, is_demo AS isDemo
      FROM accounts JOIN profiles USING (user_id)
      ORDER BY is_demo, key`)
    .all()
    .map((row) => ({ ...row, isDemo: row.isDemo === 1n }));
}

/** The account that an id or a handle names, or else the default one. */
export function findAccount(store: Store, selector = DEFAULT_ACCOUNT_ALIAS): Account {
  const accounts = listAccounts(store);
  const [first] = accounts;
  if (!first) {
    throw new BirdgateError(
      "no_account",
      "The database holds no account yet. Run `birdgate import archive PATH` or `birdgate sync all`, or `birdgate init --demo` to look around first.",
    );
  }

  const wanted = selector.trim();
  if (wanted === DEFAULT_ACCOUNT_ALIAS) return first;
  const handle = wanted.replace(/^@/, "").toLowerCase();
  const byId = accounts.filter((account) => account.id === wanted);
  const byHandle = accounts.filter((account) => account.handle.toLowerCase() === handle);
  // A handle can pass from one of the owner's accounts to another, and a guess could publish the wrong one.
  const [found, rival] = byId.length > 0 ? byId : byHandle;
  if (found && !rival) return found;

  const known = accounts.map((account) => `@${account.handle} (${account.id})`).join(", ");
  throw new BirdgateError(
    "unknown_account",
    `${rival ? "More than one" : "No"} account matches ${JSON.stringify(selector)}. The database holds ${known}.`,
  );
}
