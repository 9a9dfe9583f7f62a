import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { BirdgateError, errorCode } from "../../contract/errors.ts";
import { statePath } from "../state.ts";

/** A lock is empty between being made and getting its process id, but never for this long. */
const EMPTY_LOCK_MS = 5000;

/** One change at a time: two would make duplicates, and each would save over the other's secrets. */
export async function withDeploymentLock<T>(rootDir: string, work: () => Promise<T>): Promise<T> {
  const path = `${statePath(rootDir)}.lock`;
  mkdirSync(rootDir, { recursive: true, mode: 0o700 });
  if (isAbandoned(path)) rmSync(path, { force: true });
  try {
    writeFileSync(path, String(process.pid), { flag: "wx", mode: 0o600 });
  } catch (cause) {
    if (errorCode(cause) !== "EEXIST") throw cause;
    throw new BirdgateError(
      "deployment_busy",
      `Another birdgate command is changing the deployment. Wait for it or, if none is running, delete ${path}.`,
      { cause },
    );
  }
  try {
    return await work();
  } finally {
    rmSync(path, { force: true });
  }
}

function isAbandoned(path: string): boolean {
  try {
    const pid = Number(readFileSync(path, "utf8"));
    if (!(pid > 0)) return Date.now() - statSync(path).mtimeMs > EMPTY_LOCK_MS;
    // Signal 0 only asks whether the process exists.
    process.kill(pid, 0);
    return false;
  } catch (error) {
    if (errorCode(error) === "ESRCH") return true;
    if (errorCode(error) === "ENOENT" || errorCode(error) === "EPERM") return false;
    throw error;
  }
}
