import { describe, test } from "vitest";
import { startWeb } from "../api/origin.ts";
import { scratchFolder } from "../support/scratch.ts";
import { DESKTOP, demoHome, expectAccessible, open, PHONE, tab } from "./page.ts";

const web = await startWeb(await demoHome());
const unprepared = await startWeb(scratchFolder());

describe.each([
  { colorScheme: "light", viewport: DESKTOP },
  { colorScheme: "dark", viewport: PHONE },
])("in $colorScheme at $viewport.width px", (look) => {
  test.each([
    "timeline",
    "mentions",
    "posted",
    "likes",
    "bookmarks",
    "inbox",
    "messages",
    "digest",
  ])("the %s tab is accessible", async (name) => {
    const page = await open(`${web.link}&tab=${name}&period=week`, look);
    await page.getByRole("article").first().waitFor();
    await expectAccessible(page);
  });

  test("so are a search, its thread and a search that finds nothing", async () => {
    const page = await open(`${web.link}&q=sqlite&all=1`, look);
    await page.locator("mark").first().waitFor();
    await expectAccessible(page);

    await page.getByRole("link", { name: "Thread" }).first().click();
    await page.getByRole("dialog").getByRole("article").first().waitFor();
    await expectAccessible(page);

    await page.keyboard.press("Escape");
    await tab(page, "Likes").click();
    await page.getByRole("searchbox").fill("zzqx");
    await page.keyboard.press("Enter");
    await page.getByRole("heading", { name: "No posts match" }).waitFor();
    await expectAccessible(page);
  });

  test("so are the locked and the set-up screens", async () => {
    const page = await open(unprepared.url, look);
    await page.getByRole("button", { name: "Unlock" }).waitFor();
    await expectAccessible(page);

    await page.goto(unprepared.link);
    await page.getByRole("heading", { name: "Set up your archive" }).waitFor();
    await expectAccessible(page);
  });
});
