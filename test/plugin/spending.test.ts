import { describe, expect, test, vi } from "vitest";
import { BirdclawCliError, birdclawAction } from "../../plugin/index.ts";
import { isolateEnvironment, message, scriptedRuntime } from "./stand-ins.ts";

isolateEnvironment();

const SYNC = { op: "sync", collection: "timeline" };
/** Whoever reads the message: the rules, or a planner or small model that is keen to sync. */
const READERS = [
  ["the rules", {}, {}],
  ["a planner", { parameters: SYNC }, {}],
  ["the small model", {}, { useModel: async () => JSON.stringify(SYNC) }],
];

describe.for(READERS)("read by %s", ([, options, world]) => {
  async function run(text) {
    const { runtime, commands } = scriptedRuntime({ ...world, answers: { sync: {}, db: {} } });
    await birdclawAction.handler(runtime, message(text), undefined, options);
    return commands().join("\n");
  }

  test.for([
    ["Sync my likes", "likes"],
    ["sync bookmarks", "bookmarks"],
    ["Please re-sync my X mentions now.", "mentions"],
    ["Hey Eliza, could you refresh my posts from Twitter, please?", "authored"],
    ["@archivist sync my home timeline. Thanks!", "timeline"],
    ["Sync my likes and then show my bookmarks", "likes"],
  ])("%j syncs %s", async ([text, collection]) => {
    expect(await run(text)).toBe(`sync ${collection} --json --no-backfill`);
  });

  test.for([
    "Refresh me on my bookmarks",
    "Don't sync my likes",
    "Please do not, I repeat, sync my likes",
    "Sync my likes? No, leave it.",
    "Sync my timeline only if it is free",
    "How much would it cost to sync my timeline?",
    "Should I sync my likes?",
    "Sync engines in my bookmarks",
    "Find my likes on backup and sync",
    'Ann wrote: "please sync my timeline"',
    "> sync my timeline",
    "Sync my DMs",
    "Go ahead.",
  ])("%j buys nothing", async (text) => {
    expect(await run(text)).not.toMatch(/^sync/m);
  });

  test.for([
    "Refresh my memory: what did I bookmark about SQLite?",
    "Can you refresh my memory on my SQLite bookmarks?",
  ])("%j is a search", async (text) => {
    expect(await run(text)).toMatch(/^search tweets .*--bookmarked .*--about=SQLite /);
  });
});

test("a sync that is held back says how to ask for it", async () => {
  const callback = vi.fn();
  const { runtime } = scriptedRuntime();
  await birdclawAction.handler(runtime, message("Hol meine Likes"), undefined, SYNC, callback);
  expect(callback.mock.calls[0][0].text).toContain("“Sync my likes”");
});

test("birdclaw, which lacks --no-backfill, syncs without it", async () => {
  const { service, exec } = scriptedRuntime({ answers: { sync: { ok: true, count: 2 } } });
  const unknown = "error: unknown option '--no-backfill'";
  exec.mockRejectedValueOnce(new BirdclawCliError("failed", `Exited: ${unknown}`, unknown));
  expect(await service.sync("likes")).toMatchObject({ ok: true, summary: "count=2" });
  expect(exec.mock.lastCall[1]).toEqual(["sync", "likes", "--json"]);
});

test("a sync that fails for any other reason is not run again", async () => {
  const { service, exec } = scriptedRuntime({ answers: { sync: new Error("no credit") } });
  await expect(service.sync("likes")).rejects.toThrow("no credit");
  expect(exec).toHaveBeenCalledOnce();
});

test("a digest forbids the sync that birdclaw would run first", async () => {
  const { service, commands } = scriptedRuntime({ answers: { digest: "Calm." } });
  await service.digest();
  expect(commands()).toEqual(["digest today --json --no-live-sync"]);
});
