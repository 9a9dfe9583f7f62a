import { identityKey } from "../../contract/access.ts";
import type { Guard } from "../gate.ts";
import { refuse } from "../refuse.ts";

/** The binding's period in wrangler.toml, which it does not tell the Worker. */
const WINDOW_SECONDS = 10;

/** Counts by verified identity, so that nobody can spend another client's allowance. */
export function limitRate(): Guard {
  return async function rate(c, next) {
    const key = identityKey(c.get("caller").identity);
    const { success } = await c.get("settings").limiter.limit({ key });
    if (success) return next();
    return refuse("rate_limited", "Too many requests from this client. Wait, then try again.", {
      headers: { "retry-after": String(WINDOW_SECONDS) },
    });
  };
}
