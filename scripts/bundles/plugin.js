import { build } from "esbuild";

/**
 * `birdgate/plugin`, and the view for hosts that load one. Those hosts supply React and cannot
 * follow an import of a chunk.
 * @param {string} root
 */
export default function buildPlugin(root) {
  return build({
    absWorkingDir: root,
    entryPoints: [
      { in: "plugin/index.ts", out: "plugin" },
      { in: "plugin/view/component.ts", out: "views/bundle" },
    ],
    outdir: "dist",
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
    target: "node20.19",
  });
}
