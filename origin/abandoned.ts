import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ownerOfPid } from "../system/pid.ts";

/** Removes the unfinished work of killed processes. `pidOf` tells from a name whose work it is. */
export function removeAbandoned(folder: string, pidOf: (name: string) => string | undefined): void {
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const pid = pidOf(name);
    if (pid && !ownerOfPid(Number(pid)))
      rmSync(join(folder, name), { recursive: true, force: true });
  }
}
