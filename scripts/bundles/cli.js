import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";

/**
 * These finish in less time than Node takes to start, and the plugin runs them on every call. Sharing
 * chunks with all other commands would cut each into forty files, which take a fifth longer to load.
 */
const BUILT_ALONE = ["search", "count", "thread", "inbox", "db"];

/** @type {import("esbuild").BuildOptions} */
const OPTIONS = {
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  packages: "external",
  external: ["#package/*"],
  platform: "node",
  format: "esm",
  target: "node20.19",
};

/**
 * The bin, split so that a command loads only its own code, and the programs that the origin
 * forks: `origin/…/NAME.process.ts` becomes `dist/NAME.process.js`.
 * @param {string} root
 */
export default async function buildCli(root) {
  const forked = readdirSync(join(root, "origin"), { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".process.ts"))
    .map((path) => ({ in: join("origin", path), out: basename(path, ".ts") }));
  await build({
    ...OPTIONS,
    absWorkingDir: root,
    entryPoints: [
      { in: "cli/main.ts", out: "birdgate" },
      { in: "contract/errors.ts", out: "errors" },
      ...forked,
    ],
    plugins: BUILT_ALONE.map((name) => alreadyBuilt(`cli/commands/${name}.ts`, `commands/${name}`)),
  });
  for (const name of BUILT_ALONE) {
    await build({
      ...OPTIONS,
      absWorkingDir: root,
      entryPoints: [{ in: `cli/commands/${name}.ts`, out: `commands/${name}` }],
      // The bin recognises our errors by their class, so there must be only one.
      plugins: [alreadyBuilt("contract/errors.ts", "errors")],
    });
  }
}

/**
 * Has a source file loaded from another build's output.
 * @param {string} source
 * @param {string} out
 * @returns {import("esbuild").Plugin}
 */
function alreadyBuilt(source, out) {
  const contents = `export * from "#package/dist/${out}.js";`;
  return {
    name: out,
    setup: ({ onLoad }) => onLoad({ filter: new RegExp(`/${source}$`) }, () => ({ contents })),
  };
}
