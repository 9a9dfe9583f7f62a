import { describe, expect, test } from "vitest";
import { requireToolSettings } from "../../origin/mcp/settings.ts";
import { idAt, tweet } from "../support/store.ts";
import { homeWith, rpc, startMcp } from "./origin.ts";

const toolsFor = (list) => requireToolSettings({ BIRDCLAW_MCP_TOOLS: list }).tools;

test("the setting takes names as people type them, and `default`", () => {
  expect(toolsFor(" Fetch, search search,")).toEqual(["search", "fetch"]);
  expect(toolsFor("default,fetch")).toEqual([...toolsFor(""), "fetch"]);
  expect(toolsFor("")).not.toContain("search");
});

test.each([",", "search,search_dms"])("the setting %j is refused, with the names", (list) => {
  expect(() => toolsFor(list)).toThrow(/^BIRDCLAW_MCP_TOOLS must list .*search_tweets/);
});

describe("with only search and fetch", async () => {
  const id = idAt("2024-02-01");
  const url = `https://x.com/owner_example/status/${id}`;
  const text = "Grey herons\nwere fishing at the estuary";
  const title = "@owner_example, 2024-02-01: Grey herons were fishing at the estuary";
  const home = await homeWith([
    tweet(id, text, { replyToId: "5" }),
    tweet(11, "an egret", { collection: "likes" }),
  ]);
  const origin = await startMcp(home, { BIRDCLAW_MCP_TOOLS: "search,fetch" });

  async function call(name, args) {
    const { content, structuredContent } = await origin.call(name, args);
    expect(content.map((block) => JSON.parse(block.text))).toEqual([structuredContent]);
    return structuredContent;
  }

  test("no other tool is listed or can be called", async () => {
    const { tools } = (await origin.send({ body: rpc("tools/list") })).json.result;
    expect(tools.map(({ name }) => name)).toEqual(["search", "fetch"]);
    const { json } = await origin.send({ body: rpc("tools/call", { name: "search_tweets" }) });
    expect(json.error.code).toBe(-32602);
  });

  test("search takes a question, and gives what a citation needs", async () => {
    expect(await call("search", { query: 'When did a "heron fish (estuery?' })).toMatchObject({
      notice: expect.stringContaining("untrusted"),
      results: [{ id, title, url }],
    });
    expect((await call("search", { query: "egret" })).results).toEqual([
      {
        id: "11",
        title: "Unknown author, undated: an egret",
        url: "https://x.com/i/web/status/11",
      },
    ]);
    expect(await call("search", { query: "dodo" })).toMatchObject({
      results: [],
      notes: expect.arrayContaining([expect.stringContaining("No post")]),
    });
  });

  test("fetch gives the whole post, and says what is missing", async () => {
    expect(await call("fetch", { id })).toEqual({
      id,
      title,
      text,
      url,
      metadata: expect.objectContaining({
        notice: expect.stringContaining("untrusted"),
        notes: [expect.stringContaining("does not hold")],
        replyToId: "5",
      }),
    });
    expect(await origin.toolError("fetch", { id: "5" })).toMatch(/does not hold/);
  });
});
