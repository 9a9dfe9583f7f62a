// Also runs as `prepare`, on whichever Node installs the package, so it must work on Node 20.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { bundle, root } from "./bundle.js";

await bundle();

if (existsSync(join(root, "plugin"))) {
  const tsc = join(root, "node_modules", "typescript", "bin", "tsc");
  execFileSync(process.execPath, [tsc, "-p", "plugin/tsconfig.types.json"], {
    cwd: root,
    stdio: "inherit",
  });
}
