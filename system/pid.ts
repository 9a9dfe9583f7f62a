import { errorCode } from "../contract/errors.ts";

/** Whose process has this id now: our user's, another user's, or nobody's. */
export function ownerOfPid(pid: number): "self" | "other" | undefined {
  try {
    // Signal 0 only asks.
    process.kill(pid, 0);
    return "self";
  } catch (error) {
    return errorCode(error) === "ESRCH" ? undefined : "other";
  }
}
