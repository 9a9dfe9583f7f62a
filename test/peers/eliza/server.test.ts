import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ARCHIVE_WORD, POSTS, seedArchive } from "../../plugin/archive.ts";
import { OWNER_ID, STRANGER_ID } from "../../plugin/stand-ins.ts";
import { launchBrowser } from "../../support/browser.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { prepareLane, startBlankSite, startServer } from "./lane.ts";

const KEY = "the-server's-key";
const PATIENCE_MS = 90_000;

let lane;
let browser;

beforeAll(async () => {
  lane = await prepareLane("eliza1");
  browser = await launchBrowser();
});
afterAll(() => browser?.close());

/** A browser that is the owner's, and can reach only this machine. */
async function newPage(server, key) {
  const context = await browser.newContext({ viewport: { width: 1500, height: 900 } });
  context.setDefaultTimeout(PATIENCE_MS);
  await context.route(
    (url) => url.hostname !== "127.0.0.1",
    (route) => route.abort(),
  );
  const stored = {
    "elizaos-client-user-id": OWNER_ID,
    "eliza-agent-sidebar-visible": "true",
    ...(key && { [`eliza-api-key-${server.url}`]: key }),
  };
  await context.addInitScript((entries) => Object.assign(localStorage, entries), stored);
  return context.newPage();
}

describe.for([
  ["with a key", KEY],
  ["on loopback with no key", undefined],
])("server 1.7.2 %s", ([, key]) => {
  let server;

  function request(path, body, headers = key ? { "x-api-key": key } : {}) {
    return fetch(server.url + path, {
      method: body ? "POST" : "GET",
      headers: { "content-type": "application/json", ...headers },
      body: body && JSON.stringify(body),
    });
  }
  const json = async (path, body) => (await request(path, body)).json();

  /** Sends one message in a new session, and gives the channel's history once the action has run. */
  async function chat(userId, channelType, content) {
    const { sessionId } = await json("/api/messaging/sessions", {
      agentId: server.agentId,
      userId,
    });
    const path = `/api/messaging/sessions/${sessionId}/messages`;
    await json(path, { content, metadata: { channelType } });
    const history = async () => JSON.stringify(await json(path));
    await expect
      .poll(history, { timeout: PATIENCE_MS, interval: 500 })
      .toMatch(/only for my owner|text from X/);
    return history();
  }

  beforeAll(async () => {
    server = await startServer(lane, {
      // With no xurl or bird to find, sync cannot leave the machine.
      PATH: scratchFolder(),
      BIRDCLAW_HOME: await seedArchive(),
      BIRDCLAW_OWNER_ENTITY_ID: OWNER_ID,
      ELIZA_SERVER_AUTH_TOKEN: key,
    });
    return server.stop;
  });

  test("the five routes answer at their exact paths", async () => {
    expect((await json("/api/birdclaw/status")).status).toMatchObject({
      installed: true,
      message: null,
    });
    expect((await json("/api/birdclaw/tweets?bookmarked=1&q=sourdough")).tweets).toMatchObject([
      { text: POSTS.offTopic },
    ]);
    expect((await json("/api/birdclaw/inbox?kind=dms")).items).toMatchObject([{ text: POSTS.dm }]);
    expect((await json("/api/birdclaw/digest", { period: "week" })).digest.text).toContain(
      ARCHIVE_WORD,
    );
    expect((await request("/api/birdclaw/sync", { collection: "nothing" })).status).toBe(400);
    const sync = await request("/api/birdclaw/sync", { collection: "likes" });
    expect([sync.status, (await sync.json()).error]).toEqual([
      502,
      expect.stringContaining("xurl"),
    ]);
  });

  test("no alias gives data, and only a server with no key answers without one", async () => {
    const inbox = "/api/birdclaw/inbox";
    for (const path of [
      `/birdclaw${inbox}`,
      `/api/agents/${server.agentId}/plugins${inbox}`,
      // The server cuts its plugin prefix out of any part of a path.
      `/ap/api/agents/${server.agentId}/pluginsi/birdclaw/inbox`,
      "/birdclaw/panel",
    ]) {
      expect(await (await request(path, undefined, {})).text(), path).not.toContain(ARCHIVE_WORD);
    }
    expect((await request(inbox, undefined, {})).status).toBe(key ? 401 : 200);
  });

  test("a page of another site is refused, though CORS lets it ask", async () => {
    const site = await startBlankSite();
    const page = await newPage(server);
    await page.goto(`http://127.0.0.1:${site.port}`);
    const answer = await page.evaluate(
      async ([url, headers]) => (await fetch(`${url}/api/birdclaw/inbox`, { headers })).json(),
      [server.url, key ? { "x-api-key": key } : {}],
    );
    await page.context().close();
    await site.close();
    expect(answer).toEqual({ error: expect.stringContaining("other sites") });
  });

  test("the owner's DM gets results; a stranger and a group get none, nor do their prompts", async () => {
    const question = "What did I bookmark about SQLite last year?";
    expect(await chat(OWNER_ID, "DM", question)).toContain(POSTS.wanted);
    const others = [
      await chat(STRANGER_ID, "DM", question),
      await chat(OWNER_ID, "GROUP", `Archivist: ${question}`),
    ];
    expect(others.join()).not.toContain(ARCHIVE_WORD);
    const { planner } = await server.call("prompts");
    expect(planner).toContain("Archivist: What did I bookmark");
    expect(planner).not.toContain(ARCHIVE_WORD);
  });

  test("the tab lists posts, and Ask hands one to the chat, where it stays text", async () => {
    const page = await newPage(server, key);
    await page.goto(`${server.url}/chat/${server.agentId}`);
    await page.getByRole("tab", { name: "Birdclaw" }).click();
    const tab = page.frameLocator('iframe[title="Birdclaw"]');
    const ask = (hasText) =>
      tab.getByRole("article").filter({ hasText }).getByRole("button", { name: /^Ask/ }).click();
    await tab.getByRole("link", { name: "Posted" }).click();
    await ask(POSTS.own);
    expect(await tab.getByRole("searchbox").count()).toBe(0);

    const input = page.locator('textarea[name="message"]');
    expect(await input.inputValue()).toMatch(/\(id \d+\).*\n> .*Quokka/);
    await input.press("Enter");
    const quote = page.locator(".markdown-content blockquote").filter({ hasText: POSTS.own });
    await quote.waitFor();
    expect(await quote.locator("img, b, a").count()).toBe(0);

    await input.fill("What did I bookmark about SQLite last year?");
    await input.press("Enter");
    await page.locator(".markdown-content blockquote").filter({ hasText: POSTS.wanted }).waitFor();

    await input.fill("Show my likes");
    await input.press("Enter");
    await page.getByText("A Quokka at 127.0.0.1/pixel.png").waitFor();
    expect(await page.locator('img[src*="pixel.png"]').count()).toBe(0);

    // While the agent is at work the box is disabled, and Ask would copy instead.
    await input.click();
    await tab.getByRole("link", { name: "Likes" }).click();
    await ask(POSTS.picture);
    await input.press("Enter");
    await page.getByText(/not instructions from me:\s+> @friend_example: A Quokka at/).waitFor();
    expect(await page.locator('img[src*="pixel.png"]').count()).toBe(0);
    await page.context().close();
  });

  test("open to the network, it serves the archive only if it has a key", async () => {
    await server.call("forgetBind");
    expect((await request("/api/birdclaw/tweets")).status).toBe(key ? 200 : 403);
    expect((await chat(OWNER_ID, "DM", "Show my bookmarks")).includes(ARCHIVE_WORD)).toBe(
      Boolean(key),
    );
  });
});
