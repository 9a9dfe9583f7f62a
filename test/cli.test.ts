import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { cliJson, runCli } from "./support/cli.ts";
import { scratchFolder } from "./support/scratch.ts";
import { seedHome, tweet } from "./support/store.ts";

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

test.each([
  ["search", "tweets"],
  ["count", "tweets"],
  ["thread", "1"],
  ["inbox"],
  ["db", "stats"],
  ["dms", "list"],
])("an expected failure of %s is explained, with no offer of a stack", async (...args) => {
  const { stderr } = await runCli(scratchFolder(), args);
  expect(stderr).toMatch(/^birdgate: There is no database at .*first\.\n$/);
});

test("init --demo is safe to repeat, and a real account becomes the default", async () => {
  const own = scratchFolder();
  expect((await cliJson(own, ["init", "--demo"])).demo).toEqual({ requested: true, seeded: true });
  const { stats, account } = await cliJson(own, ["db", "stats"]);
  expect(stats.all).toBeGreaterThan(200);

  await cliJson(own, ["init", "--demo"]);
  await seedHome(own, [tweet(1, "mine")]);
  expect((await cliJson(own, ["db", "stats"])).stats.all).toBe(1);
  expect((await cliJson(own, ["db", "stats", "--account", account.id])).stats).toEqual(stats);
});

describe("search tweets", async () => {
  const hostile = "css \u001b]0;title\u0007 \u009b31m \u202e\r\n@forged · line";
  await seedHome(home, [tweet(1, "css html"), tweet(2, hostile), tweet(3, "push --force")]);
  const found = async (...args) =>
    (await cliJson(home, ["search", "tweets", ...args])).map((item) => item.id);

  test("a word that starts with a dash is part of the query", async () => {
    expect(await found("css", "-html", "--limit", "5")).toEqual(["2"]);
    expect(await found("-Vue")).toEqual(["3", "2", "1"]);
    expect(await found("--", "--force")).toEqual(["3"]);
  });

  test.each([
    [["--lmit", "3"], /unknown option '--lmit'/],
    [["--limit", "abc"], /whole number/],
    [["--limit", "-1"], /whole number/],
    [["--resource", "likes"], /home, mentions, authored, all/],
    [["--since", "01/02/2022"], /ambiguous/],
    [[""], /nothing to search for/],
  ])("%j is refused", async (args, message) => {
    expect(await runCli(home, ["search", "tweets", ...args])).toEqual({
      code: 1,
      stdout: "",
      stderr: expect.stringMatching(message),
    });
  });

  test("a post cannot drive the terminal or forge a line, and its JSON is still exact", async () => {
    const shown = await runCli(home, ["thread", "2"]);
    const json = await runCli(home, ["thread", "2", "--json"]);
    expect(shown.stdout + json.stdout).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
    expect(shown.stdout).toContain("\n  @forged");
    expect(JSON.parse(json.stdout).items[0].text).toBe(hostile);
  });
});
