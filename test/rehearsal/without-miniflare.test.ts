import { expect, test } from "vitest";
import { runCli } from "../support/cli.ts";
import { scratchFolder } from "../support/scratch.ts";

/** Makes the name resolve as that of a package that is not installed. */
const HIDE_MINIFLARE = `
  import { registerHooks } from "node:module";
  registerHooks({
    resolve: (name, context, next) => next(name === "miniflare" ? "not-installed" : name, context),
  });`;

test("without miniflare, the demo says how to install it before it imports anything", async () => {
  const { code, stdout, stderr } = await runCli(scratchFolder(), ["demo", "never-read.zip"], {
    NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(HIDE_MINIFLARE)}`,
  });
  expect({ code, stdout }).toEqual({ code: 1, stdout: "" });
  expect(stderr).toMatch(/miniflare, which is not installed.*npm install "miniflare@\^5/s);
});
