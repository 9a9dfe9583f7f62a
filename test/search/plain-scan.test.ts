// The index against a scan that shares no code with it: regular expressions over each post's text.
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { idAt, OTHER_OWNER, put, seededStore, tweet } from "../support/store.ts";

const WORDS =
  "cafe Café CAFÉS straße strasse Łódź lodz run running runner ＲＵＮ ёлка елка C++ C# c Việt the web".split(
    " ",
  );
const RUNS = "東京 京都 東京都 猫 ガイド ｶﾞｲﾄﾞ カイト 数据库 数据 대학교 학교 กินข้าว ข้าว ข่าว".split(
  " ",
);
const EMOJI = ["🎉", "👍", "👍🏽", "❤️", "❤"];
const LABELS = ["#web", "#Café", "#run", "@ann", "@Ann_B"];
const HOSTS = ["github.com", "gist.github.com", "notgithub.com", "example.org"];
const AUTHORS = ["ann", "bob"];
const DAYS = ["2009-05-01", "2021-12-31", "2022-01-01", "2022-01-02", "2023-06-01"];

const pick = (values) => fc.constantFrom(...values);

const plain = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]|\ufe0f|\p{Emoji_Modifier}/gu, "")
    .normalize("NFC")
    .toLowerCase()
    .replaceAll("ß", "ss")
    .replaceAll("ł", "l");

const LETTER = "[a-zа-я0-9]";
const quoted = (text) => plain(text).replace(/[+.]/g, "\\$&");
const word = (text) => `(?<!${LETTER})${quoted(text)}(?!${LETTER}|[+#])`;
const scanning = (text, pattern) => ({
  text,
  accepts: (post) => new RegExp(pattern, "u").test(plain(post.text)),
});

const term = fc.oneof(
  pick(WORDS).map((text) => scanning(text, word(text))),
  pick([...RUNS, ...EMOJI, "京", "학", "据库"]).map((text) => scanning(text, quoted(text))),
  pick(["run", "caf", "stras"]).map((text) => scanning(`${text}*`, `(?<!${LETTER})${text}`)),
  pick(LABELS).map((text) => scanning(text, `${quoted(text)}(?!\\w)`)),
  pick(HOSTS).map((host) => scanning(host, `//(\\w+\\.)*${quoted(host)}/`)),
  fc
    .tuple(pick(WORDS), pick(WORDS))
    .map(([a, b]) => scanning(`"${a} ${b}"`, `${word(a)}[\\s,、#@]+${word(b)}`)),
  pick(AUTHORS).map((name) => ({ text: `from:${name}`, accepts: (p) => p.authorHandle === name })),
  fc.constant({ text: "is:reply", accepts: (post) => post.replyToId !== undefined }),
  fc.constant({ text: "has:links", accepts: (post) => post.text.includes("https://") }),
);

const { expression } = fc.letrec((tie) => {
  const parts = fc.array(tie("expression"), { minLength: 2, maxLength: 3 });
  const group = (joiner, method) =>
    parts.map((all) => ({
      text: `(${all.map((part) => part.text).join(joiner)})`,
      accepts: (post) => all[method]((part) => part.accepts(post)),
    }));
  const negation = tie("expression").map((inner) => ({
    text: `-(${inner.text})`,
    accepts: (post) => !inner.accepts(post),
  }));
  return {
    expression: fc.oneof(
      { maxDepth: 3 },
      term,
      group(" ", "every"),
      group(" OR ", "some"),
      negation,
    ),
  };
});

const piece = fc.oneof(
  { weight: 3, arbitrary: pick([...WORDS, ...LABELS]) },
  {
    weight: 2,
    arbitrary: fc.string({ unit: pick([...RUNS, ...EMOJI]), minLength: 1, maxLength: 3 }),
  },
  { weight: 1, arbitrary: pick(HOSTS).map((host) => `https://${host}/page`) },
);
const post = fc.record({
  text: fc
    .array(fc.tuple(piece, pick([" ", ", ", "\n", "、"])), { minLength: 1, maxLength: 9 })
    .map((pairs) => pairs.flat().join("")),
  day: pick(DAYS),
  collection: pick(["authored", "timeline", "mentions", "likes"]),
  authorHandle: pick(AUTHORS),
  replyToId: fc.option(fc.constant("5"), { nil: undefined, freq: 2 }),
  likeCount: fc.nat(20),
  deleted: fc.nat(9).map((roll) => roll === 1),
});

// Before November 2010 an id was a small counter, and a like of such a post has no date.
const posts = (await fc.sample(post, { seed: 7, numRuns: 500 })).map(({ day, ...fields }, at) => {
  const isOld = day < "2010";
  const createdAt = isOld && fields.collection === "likes" ? undefined : Date.parse(day);
  return { ...fields, createdAt, id: isOld ? String(100 + at) : idAt(day, at) };
});
const records = posts.map(({ id, text, ...fields }) =>
  tweet(id, text, { ...fields, authorId: undefined }),
);
const { store, reader } = await seededStore(records.slice(0, 400));
await put(store, records.slice(350), { owner: OTHER_OWNER });
const held = posts.slice(0, 400).sort((a, b) => Number(BigInt(b.id) - BigInt(a.id)));

const SCOPES = [
  [{ resource: "all" }, ["authored", "timeline", "mentions", "likes"]],
  [{ resource: "home" }, ["authored", "timeline"]],
  [{ resource: "mentions" }, ["mentions"]],
  [{ liked: true }, ["likes"]],
];

function everyPage(request) {
  const ids = [];
  for (let cursor = {}; cursor; ) {
    const page = reader.search({ ...request, ...cursor });
    ids.push(...page.items.map((item) => item.id));
    cursor = page.nextCursor;
  }
  return ids;
}

test("paging through the index gives each post that a plain scan finds, once and in order", async () => {
  const sometimes = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
  const filters = fc.record({
    since: sometimes(pick(DAYS.slice(0, 3))),
    until: sometimes(pick(DAYS.slice(3))),
    minFaves: sometimes(fc.nat(20)),
    limit: fc.integer({ min: 7, max: 60 }),
  });
  // With no words, posts are listed from the tables and not from the index.
  const noWords = fc.constant({
    text: "since:2006 -until:2006",
    accepts: (post) => post.createdAt,
  });
  const listing = fc.constant({ text: "min_faves:0", accepts: () => true });
  const queries = fc.oneof({ weight: 8, arbitrary: expression }, noWords, listing);
  let searchesWithMatches = 0;

  await fc.assert(
    fc.property(queries, pick(SCOPES), filters, (query, [scope, collections], filter) => {
      const { since, until, minFaves, limit } = filter;
      const expected = held
        .filter((post) => !post.deleted && collections.includes(post.collection))
        .filter((post) => !since || post.createdAt >= Date.parse(since))
        .filter(
          (post) => !until || (post.createdAt ?? Date.parse("2010-11-05")) < Date.parse(until),
        )
        .filter((post) => post.likeCount >= (minFaves ?? 0) && query.accepts(post))
        .map((post) => post.id);
      const text = minFaves === undefined ? query.text : `${query.text} min_faves:${minFaves}`;

      expect(everyPage({ ...scope, query: text, since, until, limit }), text).toEqual(expected);
      if (expected.length > 0) searchesWithMatches += 1;
    }),
    { seed: 11, numRuns: 400 },
  );
  expect(searchesWithMatches).toBeGreaterThan(200);
});

test("whatever is typed is answered or refused in our words, and never with SQLite's", async () => {
  const syntax = [..."\"()-*:^+{},.\\'#@_ \0", " OR ", " AND ", "NOT ", "NEAR", "from:", "since:"];
  const typed = fc.oneof(
    fc.string({ unit: pick([...syntax, "run", "猫", "🎉", "2022", "\ud800"]), maxLength: 14 }),
    fc.string({ unit: "binary", maxLength: 8 }),
  );
  await fc.assert(
    fc.property(typed, pick(["recent", "relevance"]), (query, sort) => {
      try {
        reader.search({ query, sort, resource: "all", limit: 1 });
      } catch (error) {
        expect(error.code, error.message).toMatch(/^invalid_(query|date)$/);
      }
    }),
    { seed: 13, numRuns: 4000 },
  );
});

test("a query with no letter, digit or symbol is never answered with a list", async () => {
  await fc.assert(
    fc.property(fc.string({ unit: pick([..."\"()-*:^+{},.'#@!? \u200b\u0301"]) }), (query) => {
      expect(() => reader.search({ query, limit: 1 })).toThrow();
    }),
    { seed: 17, numRuns: 1000 },
  );
});

test("any text that has a word finds itself as a phrase", async () => {
  const texts = (
    await fc.sample(fc.string({ unit: "grapheme", maxLength: 12 }), { seed: 19, numRuns: 300 })
  ).map((text) => `word ${text.replace(/["“”＂]/g, " ")}`);
  const own = await seededStore(texts.map((text, at) => tweet(at + 1, text)));
  texts.forEach((text, at) => {
    const { items } = own.reader.search({ query: `"${text}"`, limit: texts.length });
    expect(
      items.map((item) => item.id),
      text,
    ).toContain(String(at + 1));
  });
});
