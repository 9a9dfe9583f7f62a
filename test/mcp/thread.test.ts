import { expect, test } from "vitest";
import { runCli } from "../support/cli.ts";
import { seededStore, tweet } from "../support/store.ts";
import { homeWith, idsOf, startMcp } from "./origin.ts";

const reply = (id, parent, text = "reply", fields = {}) =>
  tweet(id, text, { replyToId: String(parent), ...fields });
const HUGE = "word ".repeat(5_000);
const home = await homeWith([
  tweet(1, HUGE),
  ...[2, 3, 4, 5].map((id) => reply(id, id - 1, HUGE)),
  reply(11, 10),
  reply(12, 11, "gone", { deleted: true }),
  reply(13, 12),
  reply(21, 20, "gone", { deleted: true }),
  reply(22, 21),
  tweet(30, HUGE),
  reply(31, 30),
  reply(32, 31),
  reply(33, 30, HUGE),
]);
const origin = await startMcp(home);

test("a thread of 25,000-character posts is read from any post to both its ends", async () => {
  const middle = await origin.thread({ tweetId: "3" });
  expect(middle).toMatchObject({
    rootId: "1",
    truncated: true,
    nextCursor: { fromId: "4" },
    notes: [expect.stringContaining('fromId "1"')],
  });
  expect(middle).not.toHaveProperty("missingParentId");

  const pages = [];
  for (let cursor = { fromId: middle.rootId }; cursor; cursor = pages.at(-1).nextCursor) {
    pages.push(await origin.thread({ tweetId: "3", ...cursor }));
  }
  expect(pages.flatMap(idsOf)).toEqual(["1", "2", "3", "4", "5"]);
  expect(pages.flatMap(({ items }) => items).every(({ text }) => text === HUGE)).toBe(true);
});

test("a thread says which parents are not held", async () => {
  expect(await origin.thread({ tweetId: "13" })).toMatchObject({
    rootId: "11",
    missingParentId: "10",
    nextCursor: null,
    notes: [expect.stringContaining("11 answers 10"), expect.stringContaining("answer: 13")],
  });
});

test("what a deleted post answered is not given away", async () => {
  expect(await origin.thread({ tweetId: "22" })).toMatchObject({
    rootId: "22",
    missingParentId: "21",
  });
});

test.each(["11", "12", "99", "abc"])("fromId %s is not in the thread of 3", async (fromId) => {
  expect(await origin.toolError("get_tweet_thread", { tweetId: "3", fromId })).toMatch(
    /not in this thread/,
  );
});

test("the command says the same, with its own flag", async () => {
  const { stdout, stderr } = await runCli(home, [
    "thread",
    "13",
    "--from-id",
    "11",
    "--limit",
    "1",
  ]);
  expect(stdout).toMatch(/status\/11\n$/);
  expect(stderr).toMatch(/11 answers 10.*--from-id 13/s);
});

test("pages of any size give each post of a branching thread once, in order", async () => {
  const replies = Array.from({ length: 40 }, (_, at) => reply(at + 2, 1 + (97 % (at + 1))));
  const { reader } = await seededStore([tweet(1, "root"), ...replies]);
  for (const limit of [1, 2, 7, 40, 41]) {
    const pages = [reader.thread("1", limit, "1")];
    while (pages.at(-1).nextCursor) {
      pages.push(reader.thread("1", limit, pages.at(-1).nextCursor.fromId));
    }
    expect(pages.flatMap(idsOf)).toEqual(Array.from({ length: 41 }, (_, at) => String(at + 1)));
  }
});

test("a thread that does not fit keeps the nearest replies, and its cursor misses none", async () => {
  const { reader } = await seededStore([tweet(1, "root"), reply(2, 1), reply(3, 2), reply(4, 1)]);
  const page = reader.thread("1", 3);
  expect(idsOf(page)).toEqual(["1", "2", "4"]);
  expect(page).toMatchObject({ truncated: true, nextCursor: { fromId: "3" } });

  const cutAgain = await origin.thread({ tweetId: "30", limit: 3 });
  expect(idsOf(cutAgain)).toEqual(["30", "31"]);
  expect(cutAgain.nextCursor).toEqual({ fromId: "32" });
});
