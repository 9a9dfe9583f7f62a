/** Where every read begins. */
import { fold } from "../../search/fold.ts";
import { findAccount } from "../db/accounts.ts";
import { connectionOf, prepareShared, type Store } from "../db/connection.ts";
import { inSnapshot } from "../db/snapshot.ts";
import { hiddenTable } from "./hidden.ts";
import type { Limits, Scope } from "./scope.ts";

const MAX_KEPT_SCOPES = 8;
/** A rule with such a date hides other posts as time passes. */
const MOVING_DATE = /\b(?:since|until|on):\W*(?:now|today|yesterday|\d+[hdw])\b/;

/** While nothing changes, a reader gets the same scope again, and with it all that was looked up. */
const keptScopes = new WeakMap<Store, Map<string, Scope>>();

/**
 * Runs `work` on the account that an id or a handle names, or else the default one. The format and
 * the account are looked up in the same transaction that `work` reads in.
 */
export function read<T>(
  store: Store,
  selector: string | undefined,
  work: (scope: Scope) => T,
  { hide, ...limits }: Limits = {},
): T {
  return inSnapshot(store, () => {
    const owner: Scope = { store, account: findAccount(store, selector), limits: {} };
    const state = stateKey(owner, hide);
    const hidden = hide && hiddenTable(owner, hide, state);
    const scope = { ...owner, limits, hidden };
    return work(state ? reuse(JSON.stringify([state, limits, hidden]), scope) : scope);
  });
}

/** Changes whenever the hidden posts could. Undefined on a writer: SQLite does not count its commits. */
function stateKey({ store, account }: Scope, hide: Limits["hide"]): string | undefined {
  if (!connectionOf(store).readonly) return undefined;
  const version = prepareShared(store, "PRAGMA data_version").pluck().get();
  const isMoving = hide && MOVING_DATE.test(fold(hide.queries.join(" ")));
  const minute = isMoving && Math.floor(Date.now() / 60_000);
  return JSON.stringify([account.id, String(version), minute, hide]);
}

function reuse(key: string, scope: Scope): Scope {
  const scopes = keptScopes.get(scope.store) ?? new Map<string, Scope>();
  const kept = scopes.get(key);
  if (kept) return kept;
  if (scopes.size === MAX_KEPT_SCOPES) scopes.clear();
  keptScopes.set(scope.store, scopes.set(key, scope));
  return scope;
}
