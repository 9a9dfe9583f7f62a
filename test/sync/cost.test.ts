import { expect, test } from "vitest";
import { cliJson, runCli } from "../support/cli.ts";
import { setUp } from "./support.ts";

/** Ten mentions by one friend, each a reply to a different post of the owner's. */
async function withReplies(options) {
  const scene = await setUp(options);
  const { x } = scene;
  for (let count = 0; count < 10; count += 1) {
    const { id } = x.post({ author_id: x.me.id });
    x.add("mentions", 1, { referenced_tweets: [{ type: "replied_to", id }] });
  }
  return scene;
}

test.each([
  [[], 10, 2, 0.13],
  [["--expand=authors"], 0, 1, 0.07],
  [["--expand=posts"], 10, 0, 0.11],
  [["--expand=none"], 0, 0, 0.06],
])("with %j, %i posts and %i profiles come along", async (flags, related, profiles, maxUsd) => {
  const { x, home } = await withReplies();
  expect(await cliJson(home.rootDir, ["sync", "mentions", ...flags], x.env)).toMatchObject({
    added: 10,
    related,
    profiles,
    cost: { minUsd: 0.02, maxUsd },
  });
});

test("the setting switches expansions off, and posts and messages still arrive", async () => {
  const { x, home } = await withReplies();
  x.add("dms", 2);
  const env = { ...x.env, BIRDGATE_SYNC_EXPAND: "none" };
  expect(await cliJson(home.rootDir, ["sync", "all"], env)).toMatchObject({
    added: 12,
    related: 0,
    profiles: 0,
    cost: { minUsd: 0.04, maxUsd: 0.08 },
  });
  expect((await cliJson(home.rootDir, ["inbox"])).items).toHaveLength(11);
});

test("a person is told the range, even when the run fails", async () => {
  const { x, home } = await withReplies();
  const { stdout } = await runCli(home.rootDir, ["sync", "mentions"], x.env);
  expect(stdout).toMatch(/10 related posts and 2 profiles .*--expand.*\n.*\$0\.02 to \$0\.13/);

  x.add("likes", 100);
  x.api.requestsLeft = 1;
  const { stderr } = await runCli(home.rootDir, ["sync", "likes", "--limit=50"], x.env);
  expect(stderr).toContain("$0.06 to $0.27");
});

test("bird costs nothing", async () => {
  const { run } = await withReplies({ programs: ["bird"] });
  expect(await run("mentions")).toMatchObject({ added: 10, cost: { minUsd: 0, maxUsd: 0 } });
});
