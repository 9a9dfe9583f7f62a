import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { parse } from "smol-toml";

/**
 * The module that `deploy` uploads and the rehearsal runs, so that neither needs wrangler.
 * @param {string} root
 */
export default function buildWorker(root) {
  const { main, minify } = parse(readFileSync(join(root, "wrangler.toml"), "utf8"));
  return build({
    absWorkingDir: root,
    entryPoints: [String(main)],
    outfile: "dist/worker.js",
    bundle: true,
    minify: minify === true,
    conditions: ["workerd", "worker", "browser"],
    format: "esm",
    target: "es2024",
  });
}
