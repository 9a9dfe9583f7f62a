import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";

/**
 * Runs `npm ci` in a folder with a lockfile of its own, unless that very lockfile is installed.
 * Install scripts never run. Gives the path of a program by its name in `node_modules/.bin`.
 */
export async function installPeers(folder: string): Promise<(program: string) => string> {
  const wanted = createHash("sha256")
    .update(readFileSync(join(folder, "package-lock.json")))
    .update(`${process.platform} ${process.arch}`)
    .digest("hex");
  // Written last, so that an interrupted install is repeated.
  const marker = join(folder, "node_modules", ".installed");
  if (!existsSync(marker) || readFileSync(marker, "utf8") !== wanted) {
    console.error(`Installing the packages of ${folder}, once.`);
    await promisify(execFile)(
      "npm",
      ["ci", "--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund"],
      { cwd: folder, env: { ...process.env, npm_config_update_notifier: "false" } },
    );
    writeFileSync(marker, wanted);
  }
  return (program) => join(folder, "node_modules", ".bin", program);
}
