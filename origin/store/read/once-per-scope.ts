import type { Scope } from "./scope.ts";

/** Keys can come from a client's queries, so their number needs a bound. */
const MAX_REMEMBERED = 50_000;

/** A scope is one reader's view of one state of the database, so what was found in it stays true. */
export function oncePerScope<Key, Value>(
  find: (scope: Scope, key: Key) => Value,
): (scope: Scope, key: Key) => Value {
  const byScope = new WeakMap<Scope, Map<Key, Value>>();
  return (scope, key) => {
    const found = byScope.get(scope) ?? new Map<Key, Value>();
    const value = found.get(key) ?? find(scope, key);
    if (found.size === MAX_REMEMBERED) found.clear();
    byScope.set(scope, found.set(key, value));
    return value;
  };
}
