import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { BirdgateError } from "../../contract/errors.ts";
import { tryLock } from "../../system/lock.ts";

/** One change at a time: two would make duplicates, and each would save over the other's secrets. */
export async function withDeploymentLock<T>(rootDir: string, work: () => Promise<T>): Promise<T> {
  mkdirSync(rootDir, { recursive: true, mode: 0o700 });
  const lock = tryLock(join(rootDir, "birdgate-deployment.lock"));
  if (!lock) {
    throw new BirdgateError(
      "deployment_busy",
      "Another birdgate command is changing the deployment, or is waiting at its prompt. Try " +
        "again when it has ended.",
    );
  }
  try {
    return await work();
  } finally {
    lock.release();
  }
}
