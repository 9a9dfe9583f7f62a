import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { runCli } from "./support/cli.ts";
import { scratchFolder } from "./support/scratch.ts";

const home = scratchFolder();

test("--version prints the package's version", async () => {
  const manifest = new URL(import.meta.resolve("#package/package.json"));
  const { version } = JSON.parse(readFileSync(manifest, "utf8"));
  expect((await runCli(home, ["--version"])).stdout).toBe(`${version}\n`);
});

test("a usage error is one JSON value on stdout and a failing exit code", async () => {
  const { code, stdout } = await runCli(home, ["serch", "--json"]);
  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({ ok: false, code: "usage" });
});
