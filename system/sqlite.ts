import { createRequire } from "node:module";
import type Database from "better-sqlite3";
import { BirdgateError, errorMessage } from "../contract/errors.ts";

const require = createRequire(import.meta.url);

/** Loads SQLite, after ruling out the runtimes on which loading it would crash the process. */
export function loadSqlite(): typeof Database {
  const { version }: { version: string } = require("better-sqlite3/package.json");
  // Bun reports a Node version too, so it is asked about first.
  if (process.versions.bun) {
    throw unsupported("Bun cannot load birdgate's SQLite binding. Run birdgate with Node.");
  }
  if (Number.parseInt(version, 10) >= 13 && Number.parseInt(process.versions.node, 10) < 22) {
    throw unsupported(
      `This copy of birdgate has better-sqlite3 ${version}, which needs Node 22 or later, and this is Node ${process.versions.node}. Use a newer Node, or install birdgate again with this one. In a checkout, run: npm run birdgate -- ARGS`,
    );
  }
  return require("better-sqlite3");
}

/** For a binding that was built for another Node, or never built. */
export function bindingFailure(cause: unknown): BirdgateError | undefined {
  if (!/NODE_MODULE_VERSION|bindings file|\.node\b/.test(errorMessage(cause))) return undefined;
  return unsupported(
    `The SQLite binding does not load on Node ${process.versions.node}. Run \`npm rebuild better-sqlite3\` where birdgate is installed, with install scripts allowed.`,
    { cause },
  );
}

function unsupported(message: string, options?: ErrorOptions): BirdgateError {
  return new BirdgateError("unsupported_runtime", message, options);
}
