import { expect, test } from "vitest";
import { findAccount } from "../../origin/store/db/accounts.ts";
import { prepareShared } from "../../origin/store/db/connection.ts";
import { withStore } from "../../origin/store/db/open.ts";
import { write } from "../../origin/store/write/writer.ts";
import { chat, exportFiles, folderOf, like, message, post } from "../support/exports.ts";
import { day, imported } from "./harness.ts";

const SHORT = "https://t.co/m";
const MEDIA_PAGE = `https://twitter.com/messages/media/${day(2)}`;
const PHOTO = { mediaUrls: ["https://ton.twitter.com/dm/1/2/a.jpg"] };

function withMessage(text, fields) {
  return { "direct-messages": [chat("1001-2002", [message(day(2), "2002", text, fields)])] };
}

function messageTexts(home) {
  return withStore(home.dbPath, "read", (store) =>
    prepareShared(store, "SELECT text FROM acct_1001_dm_messages").pluck().all(),
  );
}

/** Stores a record as it stands, as a release with the fault did. */
function storeAsIs(home, record) {
  return withStore(home.dbPath, "write", (store) =>
    write(store, (writer) => writer.put(findAccount(store), "export", record)),
  );
}

test.each([
  ["na&#239;ve &quot;plan&quot;", 'naïve "plan"'],
  ["it&#x2019;s d&eacute;j&agrave; &#128038;", "it’s déjà 🐦"],
  ["&#55357;&#56358; &#xD83D;&#xDC26; &#55000;&#55001;", "🐦 🐦 훘훙"],
  ["it&#146;s", "it’s"],
  ["&amp;#233; R&D ?a=1&copy=2 &nosuch;", "&#233; R&D ?a=1&copy=2 &nosuch;"],
])("%s in a post or a like reads as %s", async (escaped, text) => {
  const home = await imported({ tweets: [post(day(2), escaped)], like: [like(day(1), escaped)] });
  expect(await home.texts()).toEqual([text, text]);
});

test("importing again mends a post that was stored with its entities", async () => {
  const home = await imported({ like: [like(day(1), "liked")] });
  const tweet = { id: day(2), text: "na&#239;ve", fidelity: "standard", observedAt: Date.now() };
  await storeAsIs(home, { kind: "tweet", tweet, collection: "authored" });
  await home.import(folderOf(exportFiles({ tweets: [post(day(2), tweet.text)] })));
  expect(await home.texts({ query: "naive" })).toEqual(["naïve"]);
});

test.each([
  ["its media page", MEDIA_PAGE, "look"],
  ["its file", "https://ton.twitter.com/i/ton/data/dm/1/2/a.jpg", "look"],
  ["a site", "https://example.com", "look https://example.com"],
  ["an unstated place, as in 2018", undefined, "look"],
])("a message with a photo and a link to %s", async (_, expanded, text) => {
  const urls = expanded && [{ url: SHORT, expanded }];
  const home = await imported(withMessage(`look ${SHORT}`, { ...PHOTO, urls }));
  expect(await messageTexts(home)).toEqual([text]);
});

test.each([
  [`look ${SHORT}`, `look ${MEDIA_PAGE}`, "look"],
  [SHORT, MEDIA_PAGE, ""],
  [SHORT, SHORT, ""],
  ["it&#39;s &#65;", "it's &#65;", "it's A"],
])("importing %s again mends the message stored as %s", async (raw, stored, text) => {
  const observedAt = Date.parse("2025-01-01T00:00:00Z");
  const home = await imported({
    "direct-messages": [chat("1001-2002", [message(day(1), "2002", "first")])],
  });
  const old = { id: day(2), conversationId: "1001-2002", senderId: "2002", text: stored };
  await storeAsIs(home, { kind: "message", message: { ...old, observedAt } });
  const urls = [{ url: SHORT, expanded: MEDIA_PAGE }];
  await home.import(folderOf(exportFiles(withMessage(raw, { ...PHOTO, urls }))));
  expect(await messageTexts(home)).toEqual(["first", text]);
});

test("a group keeps its last name when times are in milliseconds, as in 2018", async () => {
  const renaming = (name, createdAt) => ({ conversationNameUpdate: { name, createdAt } });
  const events = [
    renaming("Autumn", "1500000002000"),
    renaming("Summer", "1500000001000"),
    message("77", "2002", "hello", { createdAt: "1500000000000" }),
  ];
  const home = await imported({ "direct-message": [chat("9001", events)] });
  const found = JSON.stringify(await home.chats("hello"));
  expect(found).toContain("Autumn");
  expect(found).toContain("2017-07-14T02:40:00.000Z");
});
