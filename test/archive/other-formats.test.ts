import { describe, expect, test } from "vitest";
import {
  dataFile,
  exportFiles,
  fileOf,
  folderOf,
  like,
  longPost,
  post,
} from "../support/exports.ts";
import { OWNER } from "../support/store.ts";
import { day, imported, newHome, skips } from "./harness.ts";

const OWN = { tweets: [post(day(1), "own")] };
const ID = "1764623812345678901";
const ADDRESS = `https://x.com/wren/status/${ID}`;

function json(name, value) {
  return fileOf(name, JSON.stringify(value, null, 1));
}

function row(id, full_text, fields) {
  return { id, full_text, user_id: "2002", screen_name: "wren", bookmarked: false, ...fields };
}

/** Invented rows, written as twitter-web-exporter writes CSV. */
function exporterCsv(rows) {
  const quoted = (text) => `"${text.replaceAll('"', '""').replaceAll("\n", "\\n")}"`;
  const cell = (value) =>
    typeof value === "string"
      ? quoted(value)
      : value === Object(value)
        ? quoted(JSON.stringify(value))
        : value;
  const lines = [Object.keys(rows[0]), ...rows.map((each) => Object.values(each).map(cell))];
  return `\ufeff${lines.map((line) => `${line.join()}\n`).join("")}`;
}

async function after(file, options) {
  const home = await imported(OWN);
  return { ...home, report: await home.import(file, options) };
}

describe("twitter-web-exporter's CSV", () => {
  const media = [{ type: "photo", url: "https://t.co/p", original: "https://example.com/p.jpg" }];
  const circle = {
    rest_id: day(3),
    legacy: { full_text: "a\\n" },
    trusted_friends_info_result: {},
  };
  const rows = [
    row(ID, 'café, "two";\nlines https://t.co/p', { media, favorited: true, metadata: null }),
    row(day(3), "a\\n", { media: [], favorited: false, metadata: circle }),
  ];
  const text = exporterCsv(rows);
  const name = "twitter-Bookmarks-1767225600000";

  test.each([
    ["as exported", text],
    ["with Windows line ends and empty rows", `${text},,,\n\n`.replaceAll("\n", "\r\n")],
    ["under a title", `My bookmarks\n\n${text.slice(1)}`],
    ["in UTF-16", Buffer.from(text, "utf16le")],
  ])("%s stores what its JSON does", async (_, content) => {
    const home = await after(fileOf(`${name}.csv`, content));
    expect(home.report).toMatchObject({
      counts: { bookmarks: 2, likes: 1 },
      details: { circle: 1 },
    });
    expect(home.dump()).toEqual((await after(json(`${name}.json`, rows))).dump());
  });

  test.each([
    ["is cut off", text.slice(0, text.indexOf("lines")), "cut off or damaged at line 2"],
    ["is in another encoding", Buffer.from(text.slice(1), "latin1"), "CSV UTF-8"],
    ["lacks its header", text.slice(text.indexOf("\n")), "no header row"],
    ["lists messages", `id,text,sender_id\n${ID},private,2002\n`, "holds no posts"],
  ])("is refused if it %s", async (_, content, cause) => {
    await expect(after(fileOf(`${name}.csv`, content))).rejects.toThrow(cause);
  });
});

describe.each(["1.76462E+18", "1,76462E+18", "1764623812345670000", "1.764623812345679e+18"])(
  "the rounded id %s",
  (id) => {
    test("is refused", async () => {
      const file = fileOf("bookmarks.csv", `id;full_text\n${id};saved\n`);
      await expect(after(file)).rejects.toThrow(`a spreadsheet has rounded, such as ${id}`);
    });

    test("is taken from the address, and not trusted as a parent", async () => {
      const content = `id;full_text;in_reply_to;url;favorited\n${id};a, b;${id};${ADDRESS};TRUE\n`;
      const home = await after(fileOf("bookmarks.csv", content));
      const [saved] = await home.posts({ bookmarked: true });
      expect(saved).toMatchObject({ id: ID, text: "a, b", liked: true });
      expect(saved.replyToId).toBeFalsy();
    });
  },
);

test.each(["1,234", "1.234", "1 234", "1234.0"])("a spreadsheet's %s is 1234", async (number) => {
  const file = fileOf(
    "bookmarks.csv",
    `id;full_text;favorite_count\n${number};${number};${number}`,
  );
  expect(await (await after(file)).posts({ bookmarked: true })).toMatchObject([
    { id: "1234", text: number, likeCount: 1234 },
  ]);
});

test("a real id that ends in zeros is kept, among others that do not", async () => {
  const file = fileOf("bookmarks.csv", `id,full_text\n1764623812345670000,a\n${ID},b\n`);
  expect((await after(file)).report.counts.bookmarks).toBe(2);
});

describe("a list with addresses and no ids", () => {
  const saved = { tweet_url: `${ADDRESS}?s=20`, full_text: "saved" };

  test.each([
    ["named for bookmarks", () => json("my bookmarks.json", [saved])],
    ["with bookmark dates", () => json("x.json", [{ ...saved, bookmark_date: "2025-01-01" }])],
    [
      "inside an object",
      () => json("x.json", { n: 1, bookmarks: [{ url: ADDRESS, text: "saved" }] }),
    ],
    ["in CSV", () => fileOf("bookmarks.csv", `Tweet URL\tContent\n${ADDRESS}\tsaved\n`)],
  ])("%s brings bookmarks", async (_, file) => {
    expect(await (await after(file())).posts({ bookmarked: true })).toMatchObject([
      { id: ID, text: "saved", author: { handle: "wren" } },
    ]);
  });

  test("brings a long text and pictures", async () => {
    const extended_media = [{ type: "photo", media_url_https: "https://example.com/p.jpg" }];
    const file = json("bookmarks.json", [
      { ...saved, note_tweet_text: "saved whole", extended_media },
    ]);
    expect(await (await after(file)).posts({ bookmarked: true })).toMatchObject([
      { text: "saved whole", media: [{ type: "image", url: "https://example.com/p.jpg" }] },
    ]);
  });

  test("that does not say what it holds asks for --holds", async () => {
    const { report } = await after(json("x.json", [saved]));
    expect(report.counts.bookmarks).toBe(0);
    expect(report.warnings.join()).toContain("--holds bookmarks");
  });
});

describe("what a capture holds", () => {
  test.each(["Markah", "ブックマーク", "ブックマーク".normalize("NFD"), "书签", "書籤"])(
    "--restore replaces the bookmarks from a file named %s",
    async (page) => {
      const file = (rows) => json(`twitter-${page}-1767225600000.json`, rows);
      const home = await after(file([row(day(2), "dropped")]));
      await home.import(file([row(day(3), "kept")]), { restore: true });
      expect(await home.texts({ bookmarked: true })).toEqual(["kept"]);
    },
  );

  test.each(["Linimasa Beranda", "ホームタイムライン", "主页时间线", "首頁時間軸"])(
    "a file named %s is the timeline",
    async (page) => {
      const home = await after(json(`twitter-${page}-1767225600000.json`, [row(day(2), "seen")]));
      expect((await home.posts())[0].kind).toBe("home");
    },
  );

  test.each(["bookmarks", "likes", "timeline"])("--restore needs --holds %s", async (holds) => {
    const home = await after(json("a.json", [row(day(2), "dropped")]), { holds });
    const later = json("b.json", [row(day(3), "kept")]);
    await expect(home.import(later, { restore: true })).rejects.toThrow("--holds");
    await home.import(later, { restore: true, holds });
    expect(await home.texts()).toEqual(["kept", "own"]);
  });
});

describe("an old export's tweets.csv", () => {
  const csv = `"tweet_id","in_reply_to_status_id","in_reply_to_user_id","timestamp","source","text","retweeted_status_id","retweeted_status_user_id","retweeted_status_timestamp","expanded_urls"
"33","","","2010-01-03 10:00:00 +0000","web","RT @finch: hello","9","2003","",""
"32","8","2002","2010-01-02 10:00:00 +0000","web","@wren a &amp; b
c\\n","","","",""
"31","","","2010-01-01 10:00:00 +0000","web","see http://t.co/a http://t.co/p","","","","http://example.com/1,2,http://example.com/1,2,http://twitter.com/me/status/31/photo/1"
"30","","","2009-01-01 10:00:00 +0000","web","http://t.co/a http://t.co/b","","","","http://example.org"
`;

  test("brings the owner's posts, replies, reposts and links", async () => {
    const home = await after(fileOf("tweets.csv", csv));
    expect(home.report.counts.tweets).toBe(4);
    expect(home.report.warnings.join()).toContain("imported as your own");
    expect((await home.posts()).slice(1)).toMatchObject([
      { text: "hello", author: { id: "2003", handle: "finch" } },
      { text: "@wren a & b\nc\\n", replyToId: "8", author: { id: OWNER.userId } },
      { text: "see http://example.com/1,2", createdAt: "2010-01-01T10:00:00.000Z" },
      { text: "http://t.co/a http://t.co/b" },
    ]);
    expect(await home.texts({ query: "to:wren" })).toHaveLength(1);
  });

  test("replaces no account's posts unless the account is named", async () => {
    const restoring = after(fileOf("tweets.csv", csv), { restore: true });
    await expect(restoring).rejects.toThrow("Name the account");
  });

  test("is not what a list with authors is taken for", async () => {
    const list = fileOf("tweets.csv", `tweet_id,timestamp,text,screen_name\n${ID},,theirs,wren\n`);
    expect((await after(list)).report.counts.tweets).toBe(0);
  });

  test.each([
    ["tweets.csv", csv],
    ["tweets.js", dataFile("tweets", OWN.tweets)],
  ])("%s as the first import needs a handle and a user id", async (name, content) => {
    const home = newHome();
    const file = fileOf(name, content);
    await expect(home.import(file, { account: "me" })).rejects.toThrow(/account\.js.*--user-id/);
    await expect(home.import(file, { userId: "7" })).rejects.toThrow("needs your handle");
    const { account } = await home.import(file, { account: "@me", userId: "7" });
    expect(account).toMatchObject({ id: "acct_7", handle: "@me" });
    expect((await home.import(file, { account: "7" })).details.added).toBe(0);
  });
});

describe("Community Archive's archive.json", () => {
  const data = {
    tweets: [post(day(1), 'a "]}" \\ é…'), post(day(2), "x".repeat(300_000))],
    "note-tweet": [longPost(day(1), 'a "]}" \\ é whole')],
    "community-tweet": [post(day(3), "near", { limited_actions: "limit_trusted_friends_tweet" })],
    like: [like(day(4), "liked")],
  };
  const account = [{ account: { accountId: OWNER.userId, username: OWNER.handle } }];
  const archive = { "upload-options": { like: [{}] }, ...data, follower: [], account };

  test("brings what the export does, as a first import", async () => {
    const home = newHome();
    const report = await home.import(json("archive.json", archive));
    const fromExport = await imported(data);
    expect(report).toMatchObject({ counts: fromExport.report.counts, details: { circle: 1 } });
    expect(skips(report)).toEqual([]);
    expect(await home.texts()).toEqual(await fromExport.texts());
  });

  test("uploaded without its likes, --restore keeps the likes", async () => {
    const home = newHome();
    await home.import(folderOf(exportFiles(data)));
    await home.import(json("archive.json", { ...archive, like: [] }), { restore: true });
    expect(await home.texts()).toContain("liked");
  });

  test("is refused when cut off", async () => {
    const file = fileOf("archive.json", JSON.stringify(archive).slice(0, -1));
    await expect(newHome().import(file)).rejects.toThrow("archive.json is cut off");
  });
});
