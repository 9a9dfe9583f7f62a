import { identityKey } from "../../contract/access.ts";
import { WINDOW_SECONDS } from "../allowance.ts";
import type { Guard } from "../gate.ts";
import { refuse } from "../refuse.ts";

/** Counts by verified identity, so that nobody can spend another client's allowance. */
export function limitRate(): Guard {
  return async function rate(c, next) {
    const key = identityKey(c.get("caller").identity);
    if (await c.get("settings").allow(key)) return next();
    return refuse("rate_limited", "Too many requests from this client. Wait, then try again.", {
      headers: { "retry-after": String(WINDOW_SECONDS) },
    });
  };
}
