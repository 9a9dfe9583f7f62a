import { BirdgateError } from "../../contract/errors.ts";
import type { Bindings, Guard } from "../gate.ts";
import { refuse } from "../refuse.ts";
import { readSettings, type Settings } from "../settings.ts";

/** Closed until the configuration is whole. It is read once, and holds the cache of keys. */
export function requireSettings(): Guard {
  // An isolate can outlive a change of bindings, and is then given a new `env`.
  const known = new WeakMap<Bindings, Settings>();
  return async function settings(c, next) {
    try {
      const current = known.get(c.env) ?? readSettings(c.env);
      known.set(c.env, current);
      c.set("settings", current);
    } catch (error) {
      if (!(error instanceof BirdgateError)) throw error;
      return refuse(
        "misconfigured",
        `The Worker is not configured. ${error.message} Run \`birdgate deploy\`.`,
      );
    }
    return next();
  };
}
