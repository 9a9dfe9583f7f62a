import { expect, test } from "vitest";
import { startWeb } from "../api/origin.ts";
import { homeWith } from "../mcp/origin.ts";
import { cliJson } from "../support/cli.ts";
import { createOpenAi } from "../support/openai.ts";
import { scratchFolder } from "../support/scratch.ts";
import { conversation, OWNER, seedHome } from "../support/store.ts";
import { createX } from "../support/x/stand-in.ts";
import { DAY, HOUR, recordsAt } from "../triage/support.ts";
import { demoHome, expectAccessible, hold, open, soon, tab } from "./page.ts";

const { idAgo, mention, own } = recordsAt(Date.now());
const press = (page, name) => page.getByRole("button", { name }).click();

test("a search of posts leads to a matching message, and its conversation pages", async () => {
  const messages = Array.from({ length: 40 }, (_, at) => [
    idAgo(HOUR),
    "2001",
    at === 5 ? "a heron" : "hi",
  ]);
  const page = await open(
    `${(await startWeb(await homeWith(conversation("2001", messages)))).link}&q=heron`,
  );
  await page.getByRole("link", { name: "1 message matches" }).click();
  await page.getByRole("link", { name: "Open" }).click();
  await press(page, "5 earlier messages");
  await soon(() => page.locator(".bubble").count()).toBe(35);
  await press(page, "5 later messages");
  await soon(() => page.locator(".bubble").count()).toBe(40);
  expect(await page.locator(".bubble[aria-current=true] mark").textContent()).toBe("heron");
  await expectAccessible(page);
});

test("the inbox lists all that its badge counts, and dismisses with undo", async () => {
  const old = Array.from({ length: 104 }, () => mention(400 * DAY, "spam"));
  const home = await homeWith([...old, ...conversation("2001", [[idAgo(HOUR), "2001", "lunch?"]])]);
  const page = await open(`${(await startWeb(home)).link}&tab=inbox`);
  const badge = () => tab(page, "Inbox").textContent();
  await press(page, "Load more");
  await soon(() => page.locator("article").count()).toBe(105);
  await page
    .getByLabel("Older than")
    .fill(new Date(Date.now() - 9 * DAY).toISOString().slice(0, 10));
  await press(page, "Dismiss all");
  await soon(badge).toBe("Inbox1");
  await press(page, "Undo");
  await soon(badge).toBe("Inbox105");
  await page
    .locator("article", { hasText: "lunch?" })
    .getByRole("button", { name: "Dismiss" })
    .click();
  await soon(badge).toBe("Inbox104");
  expect(await cliJson(home, ["db", "stats"])).toMatchObject({
    stats: { inbox: 104, needsReply: 0 },
  });

  await seedHome(home, conversation("2001", [[idAgo(0), "2001", "still there?"]]));
  await page.reload();
  await page.getByRole("link", { name: "Open" }).click();
  await soon(() => page.locator(".bubble").count()).toBe(2);
});

test("the inbox's Sync goes on after a failed step, and fetches messages", async () => {
  const x = await createX();
  x.add("dms", 1, { text: "lunch?" });
  const page = await open(`${(await startWeb(await homeWith(), x.env)).link}&tab=inbox`);
  await page.route("**/api/birdclaw/sync", (route) =>
    route.fulfill({ status: 502, json: { error: "X is down." } }),
  );
  await press(page, "Sync");
  await page.getByText("Synced dms: 1 new message. The rest failed. X is down.").waitFor();
  await page.getByText("lunch?").waitFor();
});

test("Sync on the demo account explains, and asks X nothing", async () => {
  const x = await createX();
  const page = await open((await startWeb(await demoHome(), x.env)).link);
  await press(page, "Sync");
  await page.getByText("The demo account is invented").waitFor();
  expect(x.requests).toEqual([]);
});

test("the digest of a database without an account is empty, not broken", async () => {
  const home = scratchFolder();
  await cliJson(home, ["init"]);
  const page = await open(`${(await startWeb(home, (await createX()).env)).link}&tab=digest`);
  await page.getByRole("heading", { name: "Nothing to sum up yet" }).waitFor();
});

test("a summary can be cancelled and tried again, cites within the page, and survives Back", async () => {
  const asked = mention(2 * HOUR, "why?");
  const { id } = asked.tweet;
  const answers = [{ status: 500, body: {} }, `## News\n- A **question** [${id}]`];
  const model = await createOpenAi(() => answers.shift());
  const home = await homeWith([
    asked,
    own(HOUR, "because", { replyToId: id, authorId: OWNER.userId }),
  ]);
  const page = await open(`${(await startWeb(home, model.env)).link}&tab=digest`);
  await page.getByText("leaves out direct messages").waitFor();
  expect(await page.getByText("1 response").count()).toBe(0);
  await hold(page, "report");
  await press(page, "Summarise");
  await press(page, "Cancel");
  await page.unroute("**/api/birdclaw/report*");
  await press(page, "Summarise");
  await press(page, "Try again");
  await page.getByRole("heading", { name: "News" }).waitFor();
  await tab(page, "Posted").click();
  await page.goBack();
  expect(await page.locator(".prose strong").textContent()).toBe("question");
  await page.locator(".prose a").click();
  await page.getByRole("dialog").getByText("because").waitFor();
  expect(model.requests).toHaveLength(2);
});
