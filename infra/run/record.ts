/** What a running `up` leaves for `doctor`, and for a second `up`, to find. */
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { errorCode } from "../../contract/errors.ts";
import { writePrivateFile } from "../private-file.ts";

const recordSchema = z.object({ pid: z.int().positive(), metricsPort: z.int().positive() });

export type RunRecord = z.infer<typeof recordSchema>;

export function saveRunRecord(rootDir: string, metricsPort: number): void {
  const record: RunRecord = { pid: process.pid, metricsPort };
  writePrivateFile(recordPath(rootDir), JSON.stringify(record));
}

/** Leaves the record of another `up` alone. */
export function removeRunRecord(rootDir: string): void {
  if (readRunRecord(rootDir)?.pid === process.pid) rmSync(recordPath(rootDir), { force: true });
}

/** Undefined unless the process that wrote it is still alive. */
export function readRunRecord(rootDir: string): RunRecord | undefined {
  try {
    const record = recordSchema.safeParse(JSON.parse(readFileSync(recordPath(rootDir), "utf8")));
    // Signal 0 only asks. EPERM means that the id has since gone to another user's process.
    if (record.success) process.kill(record.data.pid, 0);
    return record.data;
  } catch (error) {
    const isStale = ["ENOENT", "ESRCH", "EPERM"].includes(errorCode(error) ?? "");
    if (isStale || error instanceof SyntaxError) return undefined;
    throw error;
  }
}

function recordPath(rootDir: string): string {
  return join(rootDir, "birdgate-up.json");
}
