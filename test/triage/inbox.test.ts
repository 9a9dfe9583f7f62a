import { expect, onTestFinished, test } from "vitest";
import { readStats } from "../../origin/store/read/owner/stats.ts";
import { readInbox } from "../../origin/triage/inbox.ts";
import { cliJson, runCli } from "../support/cli.ts";
import { createOpenAi } from "../support/openai.ts";
import { scratchFolder } from "../support/scratch.ts";
import {
  conversation,
  OTHER_OWNER,
  OWNER,
  put,
  readerOf,
  seededStore,
  seedHome,
} from "../support/store.ts";
import { setUp } from "../sync/support.ts";
import { DAY, HOUR, person, recordsAt } from "./support.ts";

const nowMs = Date.now();
const { idAgo, mention, own, post } = recordsAt(nowMs);

async function inboxOf(records) {
  const { store, account, home } = await seededStore(records);
  onTestFinished(() => store.close());
  const list = (request) => readerOf(store).run(readInbox, { limit: 20, nowMs, ...request }).items;
  return { store, account, home, list };
}

test.each([
  ["a question", [mention(HOUR, "why?"), mention(HOUR, "see https://example.org/?a=1")]],
  ["a question in Japanese", [mention(HOUR, "なぜ？"), mention(HOUR, "はい")]],
  ["being newer", [mention(HOUR, "hello"), mention(3 * HOUR, "hello")]],
  ["being addressed", [mention(HOUR, "hello"), post("mentions", HOUR, `cc @${OWNER.handle}`)]],
  [
    "prior contact",
    [mention(HOUR, "a"), mention(HOUR, "b", { by: 2 }), own(DAY, "Hi", { replyToUserId: "2001" })],
  ],
  [
    "a prior message",
    [
      mention(HOUR, "a"),
      mention(HOUR, "b", { by: 2 }),
      ...conversation("2001", [[idAgo(DAY), OWNER.userId, "Hi"]]),
    ],
  ],
  [
    "ten million followers over one million",
    [mention(HOUR, "a"), mention(HOUR, "b", { by: 2 }), person(1, 1e7), person(2, 1e6)],
  ],
])("%s raises the score", async (_, records) => {
  const [first, second] = (await inboxOf(records)).list();
  expect(first.entityId).toBe(records[0].tweet.id);
  expect(first.score).toBeGreaterThan(second.score);
});

test("a years-old DM with everything in its favour ranks below a stranger's question today", async () => {
  const earlier = Array.from({ length: 30 }, () => [idAgo(900 * DAY), OWNER.userId, "Hi"]);
  const { list } = await inboxOf([
    person(1, 5e7),
    ...conversation("2001", [...earlier, [idAgo(731 * DAY), "2001", "Can you?"]]),
    post("mentions", 23 * HOUR, `@other @${OWNER.handle} why?`, { by: 2, replyToId: "5" }),
  ]);
  expect(list().map(({ reasons }) => reasons)).toEqual([
    ["in someone else's thread", "asks a question", "waiting 23 hours"],
    [
      "direct message",
      "asks a question",
      "you have written to them before",
      "50M followers",
      "waiting 2 years",
    ],
  ]);
  expect(list({ nowMs: 0 })[0].score).toBeLessThan(100);
  expect(list({ minScore: 20 })).toHaveLength(1);
  expect(list({ kind: "dms" })).toMatchObject([{ entityKind: "dm" }]);
  expect(list({ kind: "mentions" })).toMatchObject([{ entityKind: "mention" }]);
  expect(list({ limit: 1 })).toHaveLength(1);
});

test("only a question since the owner's last message counts", async () => {
  const { list } = await inboxOf([
    ...conversation("2001", [
      [idAgo(3 * HOUR), "2001", "Lunch?"],
      [idAgo(2 * HOUR), "2001", "I am paying."],
    ]),
    ...conversation("2002", [
      [idAgo(4 * HOUR), "2002", "Lunch?"],
      [idAgo(3 * HOUR), OWNER.userId, "Yes"],
      [idAgo(2 * HOUR), "2002", ""],
    ]),
  ]);
  expect(list()).toMatchObject([
    { text: "I am paying.", reasoning: expect.stringContaining("asked a question earlier") },
    { text: "(no text)", reasoning: expect.not.stringContaining("question") },
  ]);
});

test("own, deleted and other accounts' items are not listed, and `db stats` agrees", async () => {
  const open = mention(HOUR, "open");
  const { store, list } = await inboxOf([
    open,
    mention(HOUR, "gone", { deleted: true }),
    mention(HOUR, "note to self", { authorId: OWNER.userId }),
    ...conversation("2001", [[idAgo(HOUR), OWNER.userId, "Mine"]]),
    ...conversation("2002", []),
  ]);
  const theirs = [
    mention(HOUR, "theirs"),
    own(0, "Their answer", { authorId: OTHER_OWNER.userId, replyToId: open.tweet.id }),
    ...conversation("2001", [[idAgo(HOUR), "2001", "Theirs"]], OTHER_OWNER.userId),
  ];
  await put(store, theirs, { owner: OTHER_OWNER });
  expect(list().map(({ entityId }) => entityId)).toEqual([open.tweet.id]);
  expect(readerOf(store).run(readStats).inbox).toBe(1);
});

test("a larger limit reaches past the newest candidates", async () => {
  const many = Array.from({ length: 300 }, (_, at) => mention(at * HOUR, "hello"));
  expect((await inboxOf(many)).list({ limit: 1000 })).toHaveLength(300);
});

test.each([
  ["many that wait", 250, 0],
  ["one behind a long exchange", 1, 5001],
])("conversations are found: %s", async (_, waiting, chatter) => {
  const others = Array.from({ length: waiting }, (_, at) =>
    conversation(`${3000 + at}`, [[idAgo((at + 1) * DAY), `${3000 + at}`, `Number ${at}`]]),
  );
  const answered = Array.from({ length: chatter }, () => [idAgo(HOUR), OWNER.userId, "Ha"]);
  const { list } = await inboxOf([...others.flat(), ...conversation("2001", answered)]);
  expect(list()[0].text).toBe("Number 0");
  expect(list({ limit: 1000 })).toHaveLength(waiting);
});

test.each(["authored", "timeline"])(
  "an item leaves when the answer comes with %s, and for no other sync event",
  async (collection) => {
    const { x, run, home } = await setUp();
    const refer = (type, { id }) => ({ referenced_tweets: [{ type, id }] });
    const waiting = async () => (await cliJson(home.rootDir, ["inbox"])).stats.total;
    const [asked] = x.add("mentions", 1, refer("replied_to", x.post()));
    x.add("dms");
    await run("all");

    for (const kind of ["likes", "bookmarks", "timeline"]) x.push(kind, asked);
    x.add("authored", 1, refer("retweeted", asked));
    x.add("authored", 1, refer("retweeted", x.add("timeline", 1, refer("replied_to", asked))[0]));
    x.add("dms");
    await run("all");
    expect(await waiting()).toBe(2);

    x.add(collection, 1, { author_id: x.me.id, ...refer("replied_to", asked) });
    await run(collection);
    expect(await waiting()).toBe(1);
    x.add("dms", 1, { sender_id: x.me.id });
    await run("dms");
    expect(await waiting()).toBe(0);
  },
);

test("--score sends each item once, and a DM only with --include-dms", async () => {
  const home = await seedHome(scratchFolder(), [
    mention(HOUR, "buy followers?"),
    mention(HOUR, "the build is broken"),
    ...conversation("2001", [[idAgo(HOUR), "2001", "A private matter"]]),
  ]);
  const { env, requests } = await createOpenAi(({ text }) => {
    const rating = {
      score: text.includes("buy") ? "1" : 95,
      summary: "Short",
      reasoning: "Because",
    };
    return `\`\`\`json\n${JSON.stringify(rating)}\n\`\`\``;
  });
  await cliJson(home, ["inbox"], env);
  expect(requests).toEqual([]);

  const { items, stats } = await cliJson(home, ["inbox", "--score"], env);
  expect(stats).toEqual({ total: 3, openai: 2, heuristic: 1 });
  expect(items[0]).toMatchObject({ text: expect.stringContaining("broken"), summary: "Short" });
  expect(items[2].reasoning).toContain("gave 1: Because");
  expect(JSON.stringify(requests)).not.toContain("private");

  expect((await cliJson(home, ["inbox", "--score", "--include-dms"], env)).stats.openai).toBe(3);
  expect(requests).toHaveLength(3);
  await seedHome(home, conversation("2001", [[idAgo(0), "2001", "And another"]]));
  expect((await cliJson(home, ["inbox"])).stats.openai).toBe(2);
});

test("--score says so when it has no key, or no usable answer", async () => {
  const home = await seedHome(scratchFolder(), [mention(HOUR, "hello")]);
  const { env } = await createOpenAi(() => '{"score": 900}');
  const keyless = await runCli(home, ["inbox", "--score"], { ...env, OPENAI_API_KEY: "" });
  expect(keyless).toMatchObject({ code: 1, stderr: expect.stringContaining("OPENAI_API_KEY") });
  const absurd = await runCli(home, ["inbox", "--score"], env);
  expect(absurd).toMatchObject({ code: 1, stderr: expect.stringContaining("from 0 to 100") });
});

test.each(["inbox", "digest"])("%s lets no escape sequence reach the terminal", async (command) => {
  const record = mention(HOUR, "\u001b[2Jwiped\u009b", { authorHandle: "a\u001b]0;b" });
  const home = await seedHome(scratchFolder(), [record]);
  const { stdout } = await runCli(home, [command]);
  expect(stdout).toContain("wiped");
  expect(stdout).not.toMatch(/[^\P{Cc}\n]/u);
});
