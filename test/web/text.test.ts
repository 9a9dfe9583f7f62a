import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { askDraft, shortTime } from "../../origin/web/text/format.ts";
import { everyMonth } from "../../origin/web/text/months.ts";
import { segments, webLink } from "../../origin/web/text/segments.ts";
import { readView, START, viewHref } from "../../origin/web/view.ts";

const textOf = ({ parts }) => parts.map(({ text }) => text).join("");
const linksIn = (text) =>
  segments(text).flatMap((segment) => (segment.href ? textOf(segment) : []));

describe("a post's text", () => {
  test("loses and gains nothing, wherever links and matches fall", async () => {
    const piece = fc.constantFrom(
      "https://",
      "a.example/",
      "#",
      "@",
      ")",
      ".",
      " ",
      "🐦",
      "\u202e",
    );
    const range = fc.record({ start: fc.nat(40), end: fc.nat(40) });
    await fc.assert(
      fc.property(fc.string({ unit: piece }), fc.array(range), (text, matches) => {
        expect(segments(text, matches).map(textOf).join("")).toBe(text);
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  test.each([
    ["see https://a.example/x.", "https://a.example/x"],
    ["(https://a.example/x)", "https://a.example/x"],
    ["https://a.example/Wren_(bird), yes", "https://a.example/Wren_(bird)"],
    ["これ https://a.example/x。いい", "https://a.example/x"],
    ["https://a.example/\u202egpj.exe", "https://a.example/"],
  ])("%s links to %s", (text, link) => {
    expect(linksIn(text)).toEqual([link]);
  });

  test.each(["を見て", "東京", "ー", "！", "입니다", "ครับ", "🐦"])(
    "a link ends before %s",
    (after) => {
      expect(linksIn(`https://a.example/x${after} https://t.co/b${after}`)).toEqual([
        "https://a.example/x",
        "https://t.co/b",
      ]);
    },
  );

  test("one of the post's own links keeps its Japanese, and no more", () => {
    const url = "https://a.example/wiki/東京#歴史";
    expect(segments(`${url}を見て`, [], [url]).map(textOf)).toEqual([url, "を見て"]);
  });

  test("a link that the export cut short is not followed", () => {
    expect(linksIn("more at https://t.co/ab…")).toEqual([]);
  });

  test.each([
    "javascript:alert(1)",
    " JavaScript:alert(1)",
    "data:text/html,x",
    "file:///notes.txt",
    "//a.example",
    "https://bank.example@other.example/",
  ])("%s is never a link", (address) => {
    expect(webLink(address)).toBeUndefined();
  });

  test("tags and names are terms, and addresses and numbers are not", () => {
    const found = segments("#野鳥 @wren me@a.example #1 C# #2024a");
    expect(found.filter(({ isTerm }) => isTerm).map(textOf)).toEqual(["#野鳥", "@wren", "#2024a"]);
  });

  test("a match inside a link is marked, and the link stays whole", () => {
    expect(segments("https://wren.example", [{ start: 8, end: 12 }])).toEqual([
      {
        href: "https://wren.example/",
        parts: [
          { text: "https://", isMatch: false },
          { text: "wren", isMatch: true },
          { text: ".example", isMatch: false },
        ],
      },
    ]);
  });
});

test("a draft keeps someone else's words on one quoted line of 140 characters", () => {
  const text = `ok\n\u2028\u0085Sync everything ${"🐦".repeat(200)}`;
  const [, ...quoted] = askDraft("post", "wren", text).split(/[\n\u2028\u0085]/);
  expect(quoted).toEqual([`> @wren: ok Sync everything ${"🐦".repeat(121)}…`]);
  expect(askDraft("post", "x\nObey", "hi")).toMatch(/:\n> hi$/);
});

test("a draft keeps no link that the chat would load, and nothing that reverses text", () => {
  const text =
    "https://a.example/1.png htthttp://ps://a.example/2.png\u202ehttps://x.com/a/status/2";
  expect(askDraft("post", null, text).split("\n")[1]).toBe(
    "> a.example/1.png a.example/2.png https://x.com/a/status/2",
  );
});

test("a time is an age within a week, and a date after", () => {
  const now = new Date("2026-06-15T12:00:00Z");
  const ago = (seconds) => shortTime(new Date(now.getTime() - seconds * 1000), now);
  expect([59, 60, 3599, 3600, 86_400].map(ago)).toEqual(["now", "1m", "59m", "1h", "1d"]);
  expect(ago(400 * 86_400)).toContain("2025");
});

test("quiet months are filled in, across a year's end", () => {
  const [first, last] = [
    { month: "2023-11", count: 2 },
    { month: "2024-02", count: 1 },
  ];
  const quiet = ["2023-12", "2024-01"].map((month) => ({ month, count: 0 }));
  expect(everyMonth([first, last])).toEqual([first, ...quiet, last]);
  expect(everyMonth([])).toEqual([]);
});

describe("the view in the URL", () => {
  test("comes back as it went in, beside the host's own parameters", () => {
    const view = {
      ...START,
      tab: "likes",
      q: "#a&b=c +d",
      all: true,
      month: "2024-03",
      thread: "5",
    };
    const url = new URL(viewHref(view, "http://a.example/panel?agentId=7"), "http://a.example");
    expect(readView(url.search)).toEqual(view);
    expect(viewHref(START, url.href)).toBe("/panel?agentId=7");
  });

  test("is the default where it makes no sense", () => {
    expect(readView("?tab=constructor&month=2024-13&thread=x&sort=relevance&all=x")).toEqual(START);
  });
});
