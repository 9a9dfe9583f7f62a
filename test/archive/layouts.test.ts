import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import {
  chat,
  dataFile,
  exportFiles,
  fileOf,
  folderOf,
  like,
  message,
  post,
  zipOf,
} from "../support/exports.ts";
import { OTHER_OWNER, OWNER } from "../support/store.ts";
import { day, newHome, skips } from "./harness.ts";

const POSTS = [post(day(2), "second, café 🎉"), post(day(1), "first")];
const FILES = exportFiles({ tweets: POSTS, like: [like(day(3), "liked")] });
const TEXTS = ["liked", "second, café 🎉", "first"];

const mapped = (change) => Object.fromEntries(Object.entries(FILES).map((file) => change(...file)));
const under = (folder) => mapped((path, text) => [`${folder}/${path}`, text]);
const resaved = (change) => folderOf(mapped((path, text) => [path, change(text)]));

test.each([
  ["a zip", () => zipOf(FILES)],
  ["a ZIP64", () => zipOf(FILES, { forceZip64Format: true })],
  ["an unzipped folder", () => folderOf(FILES)],
  ["its data folder", () => join(folderOf(FILES), "data")],
  ["a zip with a top folder", () => zipOf(under("my [2025] export/twitter"))],
  ["a folder with a top folder", () => folderOf(under("my [2025] export"))],
  [
    "a zip made on a Mac",
    () => zipOf({ ...FILES, "__MACOSX/data/tweets.js": "\0\x05", "data/._tweets.js": "\0\x05" }),
  ],
  ["an export with its viewer", () => zipOf({ ...FILES, "assets/js/tweets.js": "(()=>{})()" })],
  ["files with a byte order mark", () => resaved((text) => `\ufeff${text}`)],
  ["files with CRLF", () => resaved((text) => `${text}\n`.replaceAll("\n", "\r\n"))],
  ["files in UTF-16", () => resaved((text) => Buffer.from(`\ufeff${text}`, "utf16le"))],
  ["files on one line with a semicolon", () => resaved((text) => `${text.replace(/\n */g, "")};`)],
  ["an export with no account.js", () => zipOf({ ...FILES, "data/account.js": undefined })],
  ["an export with a blanked account.js", () => zipOf({ ...FILES, "data/account.js": "" })],
  ["an export with no manifest", () => zipOf({ ...FILES, "data/manifest.js": undefined })],
])("reads %s", async (_, make) => {
  const home = newHome();
  const report = await home.import(await make());
  expect(report).toMatchObject({
    account: { id: "acct_1001", handle: "@owner_example", displayName: "Invented Owner" },
    counts: { tweets: 2, likes: 1 },
    skipped: [],
    warnings: [],
  });
  expect(await home.texts()).toEqual(TEXTS);
});

describe("generations", () => {
  test("data/tweet.js, of 2020 to 2022", async () => {
    const home = newHome();
    await home.import(await zipOf(exportFiles({ tweet: POSTS })));
    expect(await home.texts()).toEqual(TEXTS.slice(1));
  });

  test("flat, with bare tweets, likes that are only ids, and groups among the chats", async () => {
    const home = newHome();
    const chats = [
      chat("1001-2002", [message(day(4), "2002", "hello there")]),
      chat("900", [message(day(5), "2003", "hello all")]),
    ];
    const zip = await zipOf({
      "account.js": FILES["data/account.js"],
      "tweet.js": dataFile(
        "tweet",
        POSTS.map((record) => record.tweet),
      ),
      "like.js": dataFile("like", [{ like: { tweetId: day(3) } }]),
      "direct-message.js": dataFile("direct-message", chats),
    });
    const { counts } = await home.import(zip);
    expect(counts).toEqual({
      tweets: 2,
      likes: 1,
      bookmarks: 0,
      dmConversations: 2,
      dmMessages: 2,
    });
    expect((await home.chats("hello")).map((found) => found.isGroup)).toEqual([true, false]);
  });

  test("Grailbird, with ids past 2^53, a nested repost and a monthly index", async () => {
    const own = `{"id": 551234567890123457, "id_str": "551234567890123457", "text": "a &amp; b",
      "created_at": "2015-01-03 04:05:06 +0000", "in_reply_to_status_id": 551234567890123451,
      "in_reply_to_status_id_str": "551234567890123451"}`;
    const repost = JSON.stringify({
      id_str: "551234567890123999",
      text: "RT @wren: the whole…",
      created_at: "2015-01-03 04:05:07 +0000",
      retweeted_status: {
        text: "the whole original",
        user: { id_str: "2002", screen_name: "wren", name: "Wren" },
      },
    });
    const index = ["2015_01", "2014_12"].map((month) => ({
      file_name: `data/js/tweets/${month}.js`,
      tweet_count: 2,
    }));
    const home = newHome();
    const report = await home.import(
      await zipOf({
        "tweets.csv": "tweet_id,text",
        "data/js/user_details.js": `var user_details =  {"id": "1001", "screen_name": "owner_example"}`,
        "data/js/payload_details.js": `var payload_details = {"tweets": 12, "created_at": "2015-02-01 00:00:00 +0000"}`,
        "data/js/tweet_index.js": `var tweet_index = ${JSON.stringify(index)}`,
        "data/js/tweets/2015_01.js": `Grailbird.data.tweets_2015_01 = \n [ ${repost}, ${own} ]`,
      }),
    );
    expect(skips(report)).toEqual([["missing_file", "2014_12.js", 2]]);
    expect(await home.posts()).toMatchObject([
      { text: "the whole original", isRepost: true, author: { id: "2002", displayName: "Wren" } },
      {
        id: "551234567890123457",
        text: "a & b",
        createdAt: "2015-01-03T04:05:06.000Z",
        replyToId: "551234567890123451",
      },
    ]);
  });
});

describe("an export in several zips", () => {
  const files = exportFiles({ tweets: [POSTS[1]], "tweets-part1": [POSTS[0]] });
  const { "data/tweets-part1.js": part, "data/tweets.js": _, ...description } = files;
  const first = () => zipOf({ ...files, "data/tweets-part1.js": undefined });
  const later = (extra) => zipOf({ "data/tweets-part1.js": part, ...extra });

  test.each([
    ["has only its part", {}],
    ["repeats account.js", { "data/account.js": files["data/account.js"] }],
    ["repeats the manifest too", description],
  ])("is one export when the later zip %s, in either order", async (_, extra) => {
    const zips = [await first(), await later(extra)];
    for (const paths of [zips, zips.toReversed()]) {
      expect(await newHome().import(paths)).toMatchObject({ counts: { tweets: 2 }, skipped: [] });
    }
  });

  test("may have a zip of media alone, which is not an export by itself", async () => {
    const media = await zipOf({ "data/tweets_media/1.jpg": "picture" });
    const { warnings } = await newHome().import([await zipOf(files), media]);
    expect(warnings).toEqual([]);
    await expect(newHome().import(media)).rejects.toThrow("has only media");
  });

  test("a later zip by itself needs --account", async () => {
    const home = newHome();
    expect(skips(await home.import(await first()))).toEqual([
      ["missing_file", "tweets-part1.js", 1],
    ]);
    await expect(home.import(await later())).rejects.toThrow("--account @owner_example");
    await home.import(await later(), { account: OWNER.handle });
    expect(await home.texts()).toEqual(TEXTS.slice(1));
  });

  test("a later zip is not given to one of two accounts by a guess", async () => {
    const other = await zipOf(exportFiles({ tweets: [post(day(9), "x")] }, { owner: OTHER_OWNER }));
    const importing = newHome().import([await first(), other, await later()]);
    await expect(importing).rejects.toMatchObject({ code: "unknown_owner" });
  });
});

test("reads one data file by itself, also under a second download's name", async () => {
  const home = newHome();
  await home.import(folderOf(exportFiles({ tweets: POSTS })));
  await home.import(fileOf("like (1).js", FILES["data/like.js"]), { account: OWNER.handle });
  expect(await home.texts()).toEqual(TEXTS);
});

test("never opens media, or the IP, phone, device and ad files", async () => {
  const folder = folderOf(FILES);
  mkdirSync(join(folder, "data/tweets_media"));
  const names = ["ip-audit", "phone-number", "device-token", "ad-impressions", "tweet-headers"];
  // Opening a link that points to itself fails.
  for (const path of [...names.map((name) => `${name}.js`), "tweets_media/tweets.js"]) {
    symlinkSync(join(folder, "data", path), join(folder, "data", path));
  }
  const home = newHome();
  expect((await home.import(folder)).counts.tweets).toBe(2);
  expect(Object.values(home.dump().profiles[0])).not.toContain("owner@example.com");

  symlinkSync(join(folder, "data/note-tweet.js"), join(folder, "data/note-tweet.js"));
  await expect(home.import(folder)).rejects.toMatchObject({ code: "unreadable_export" });
});
