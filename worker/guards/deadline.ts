import { timedOut } from "../forward.ts";
import type { Guard } from "../gate.ts";
import { refuse } from "../refuse.ts";

/** One deadline for upload and answer. The runtime cancels whatever is pending once we respond. */
export function enforceDeadline(): Guard {
  return async function deadline(c, next) {
    const { deadlineMs, upstream } = c.get("settings");
    let timer: number | null = null;
    const expiry = new Promise<"expired">((resolve) => {
      timer = setTimeout(resolve, deadlineMs, "expired");
    });
    const outcome = await Promise.race([next(), expiry]);
    clearTimeout(timer);
    if (outcome !== "expired") return undefined;
    return c.get("body") === undefined
      ? refuse("body_incomplete", "The request body did not arrive in time.")
      : timedOut(upstream);
  };
}
