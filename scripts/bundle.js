import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** Writes dist/. Each file in bundles/ builds one artefact. */
export async function bundle() {
  // Chunk names carry a hash, so old ones would pile up.
  rmSync(join(root, "dist", "chunks"), { recursive: true, force: true });
  const folder = new URL("bundles/", import.meta.url);
  await Promise.all(
    readdirSync(folder).map(async (name) => {
      /** @type {{ default: (root: string) => Promise<unknown> }} */
      const { default: build } = await import(new URL(name, folder).href);
      await build(root);
    }),
  );
}
