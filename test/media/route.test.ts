import { beforeAll, expect, test } from "vitest";
import { startWeb } from "../api/origin.ts";
import { day, newHome } from "../archive/harness.ts";
import { MCP_SETTINGS } from "../mcp/origin.ts";
import { folderOf } from "../support/exports.ts";
import { WITH_MEDIA } from "./support.ts";

const home = newHome();
let web;
let reply;
let video;
let pictures;

beforeAll(async () => {
  await home.import(folderOf(WITH_MEDIA), { media: true });
  web = await startWeb(home.rootDir, MCP_SETTINGS);
  [reply, video, pictures] = (await web.get("posts")).json.items;
});

test("says which media and avatar have a copy, and serves each from there", async () => {
  const { avatar } = (await web.get("overview")).json;
  const copies = [...pictures.media, ...video.media].map(({ local }) => local);
  expect(copies[2]).toBeUndefined();
  const served = [];
  for (const { url, contentType } of [...copies.filter(Boolean), avatar]) {
    const { body, headers } = await web.send("GET", url);
    expect(headers).toMatchObject({
      "content-type": contentType,
      "x-content-type-options": "nosniff",
      "content-security-policy": expect.stringContaining("default-src 'none'"),
    });
    served.push([contentType, body]);
  }
  expect(served).toEqual([
    ["image/jpeg", "a zebra"],
    ["image/png", "<script>an ant</script>"],
    ["video/mp4", "0123456789"],
    ["image/jpeg", "a face"],
  ]);
  expect(reply.replyToTweet.media).toEqual(video.media);
  expect((await web.get(`thread?id=${day(3)}`)).json.items[0].media).toEqual(video.media);
});

test.each([
  ["bytes=2-4", 206, "234", "bytes 2-4/10"],
  ["bytes=-2", 206, "89", "bytes 8-9/10"],
  ["bytes=10-", 416, "", "bytes */10"],
])("answers the range %s", async (range, ...expected) => {
  const { status, body, headers } = await web.send("GET", video.media[0].local.url, { range });
  expect([status, body, headers["content-range"]]).toEqual(expected);
});

test.each([
  [401, { "x-birdclaw-token": undefined }],
  [403, { "sec-fetch-site": "cross-site" }],
  [404, { host: "mcp.example.com" }],
])("refuses a copy with %i", async (status, headers) => {
  expect((await web.send("GET", video.media[0].local.url, headers)).status).toBe(status);
});

test.each([
  "acct_1001/posts/1-0.jpg",
  "acct_1001/posts",
  "acct_1001/..%2f..%2fbirdgate.sqlite",
  "acct_1001%2f..%2f../birdgate.sqlite",
])("has nothing at %s", async (path) => {
  expect((await web.get(`media/${path}`)).status).toBe(404);
});

test("tells MCP of no copy", async () => {
  const { items } = await web.mcp.search({});
  expect(items.flatMap(({ media }) => media.map(Object.keys))).toEqual(
    Array(4).fill(["type", "url"]),
  );
  expect(JSON.stringify(items)).not.toContain("/api/");
});

test("lets the page load pictures and videos from its own host alone", async () => {
  const { headers } = await web.send("GET", "/birdclaw");
  expect(headers["content-security-policy"]).toContain("img-src 'self' data:; media-src 'self';");
});
