import { identityKey } from "../../contract/access.ts";
import type { Guard } from "../gate.ts";
import { refuse } from "../refuse.ts";

/** The period in wrangler.toml. The binding does not say when its window ends. */
const RETRY_AFTER_SECONDS = 10;

/** Counts by verified identity, so that nobody can spend another client's allowance. */
export function limitRate(): Guard {
  return async function rate(c, next) {
    const key = identityKey(c.get("caller").identity);
    const { success } = await c.get("settings").limiter.limit({ key });
    if (success) return next();
    return refuse("rate_limited", "Too many requests from this client. Wait, then try again.", {
      headers: { "retry-after": String(RETRY_AFTER_SECONDS) },
    });
  };
}
