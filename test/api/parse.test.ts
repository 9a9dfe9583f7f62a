import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import {
  parseCounts,
  parseDigestText,
  parseInboxItems,
  parseSyncResult,
  parseTransport,
  parseTweets,
} from "../../contract/api/parse.ts";

test("a tweet needs only an id and text, and unusable rows are counted", () => {
  const onSkipped = vi.fn();
  const rows = [{ id: "1", text: "", likeCount: "3" }, { id: 2, text: "x" }, { id: "3" }, null];
  expect(parseTweets(rows, onSkipped)).toEqual([
    {
      id: "1",
      text: "",
      createdAt: null,
      authorHandle: null,
      authorName: null,
      likeCount: null,
      liked: false,
      bookmarked: false,
      isReplied: null,
      kind: null,
    },
  ]);
  expect(onSkipped).toHaveBeenCalledExactlyOnceWith(3);
});

test("an inbox item with no title takes 80 whole characters of its text", () => {
  const [item] = parseInboxItems({ items: [{ id: "dm:1", text: "🐦".repeat(81) }] });
  expect(item).toMatchObject({ kind: "item", title: "🐦".repeat(80), needsReply: false });
});

test("an answer that is not a list is an error, and not an empty archive", () => {
  expect(() => parseTweets({ items: [] })).toThrow("no list");
  expect(() => parseInboxItems([])).toThrow("no list");
});

test("any rows at all give well-formed results", async () => {
  const row = fc.record({ id: fc.jsonValue(), text: fc.jsonValue(), author: fc.jsonValue() });
  await fc.assert(
    fc.property(fc.array(fc.oneof(row, fc.jsonValue())), (rows) =>
      [...parseTweets(rows), ...parseInboxItems({ items: rows })].every(
        ({ id, text }) => typeof id === "string" && typeof text === "string",
      ),
    ),
    { seed: 1 },
  );
});

test("counts and transport are whole or null", () => {
  const counts = { home: 1, mentions: 2, dms: 3, needsReply: 4, inbox: 5 };
  expect(parseCounts({ ...counts, likes: 6 })).toEqual(counts);
  expect(parseCounts({ ...counts, inbox: "5" })).toBeNull();
  const transport = { installed: false, availableTransport: "local", statusText: "none" };
  expect(parseTransport({ ...transport, rawStatus: "private" })).toEqual(transport);
  expect(parseTransport({ installed: true })).toBeNull();
});

test("a sync's summary is its first six numbers, and its own verdict stands", () => {
  const payload = { ok: false, source: "xurl", a: 1, b: 2, c: 3, d: 4, e: 5, f: 6, g: 7 };
  expect(parseSyncResult("likes", payload)).toEqual({
    collection: "likes",
    ok: false,
    summary: "a=1, b=2, c=3, d=4, e=5, f=6",
  });
});

test("a sync that stopped at its page limit says so", () => {
  const summary = (partial) => parseSyncResult("likes", { added: 300, partial }).summary;
  expect([summary(true), summary(false)]).toEqual(["added=300, more to come", "added=300"]);
});

test.each([
  ['{"digest":"a","text":"b"}', "a"],
  ['{"report":"c"}', "c"],
  ['{"digest":{"title":"birdclaw"},"markdown":"# d"}', "# d"],
  ["# plain\n", "# plain"],
])("the digest in %s is %s", (stdout, prose) => {
  expect(parseDigestText(stdout)).toBe(prose);
});

test("an empty digest is an error", () => {
  expect(() => parseDigestText(" \n")).toThrow("empty");
});
