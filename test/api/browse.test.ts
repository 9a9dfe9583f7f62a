import { expect, test } from "vitest";
import { homeWith } from "../mcp/origin.ts";
import { idAt, tweet } from "../support/store.ts";
import { startWeb } from "./origin.ts";

const web = await startWeb(
  await homeWith([
    tweet(11, "one answer", { replyToId: "10" }),
    tweet(12, "another answer", { replyToId: "10" }),
    tweet(13, "and more", { replyToId: "11" }),
    tweet(21, "around", { replyToId: "22" }),
    tweet(22, "and around", { replyToId: "21" }),
    tweet(idAt("2019-03-31T16:00:00Z"), "kingfisher at dawn"),
    tweet(idAt("2020-06-01T12:00:00Z"), "kingfisher by the weir"),
  ]),
);
const textsOf = async (route) => (await web.get(route)).json.items.map(({ text }) => text);

test("a whole thread has the other replies to a post that is not held", async () => {
  expect(await textsOf("thread?id=12")).toEqual(["another answer"]);
  expect(await textsOf("thread?id=12&whole=1")).toEqual([
    "one answer",
    "another answer",
    "and more",
  ]);
});

test("a whole thread that is a cycle has each post once", async () => {
  expect((await textsOf("thread?id=21&whole=1")).sort()).toEqual(["and around", "around"]);
});

test("close matches keep the query's filters, and need words", async () => {
  expect(await textsOf("posts?close=1&q=kingfsher+until:2020")).toEqual(["kingfisher at dawn"]);
  expect(await textsOf("posts?close=1&q=until:2020")).toEqual([]);
});

test("count groups in the zone that is asked for, and refuses what it cannot read", async () => {
  const { json } = await web.get("count?q=kingfisher&groupBy=month&timeZone=Asia/Tokyo");
  expect([json.total, json.groups.map(({ key }) => key)]).toEqual([2, ["2019-04", "2020-06"]]);
  for (const bad of ["groupBy=colour", "timeZone=Nowhere", "q=since:banana"]) {
    expect((await web.get(`count?${bad}`)).status).toBe(400);
  }
});
