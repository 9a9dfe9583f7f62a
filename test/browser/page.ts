/** Opens the page in Chromium. Any test fails if it breaks its policy, throws or leaves its host. */
import axe from "axe-core";
import { afterAll, expect, onTestFinished } from "vitest";
import { launchBrowser } from "../support/browser.ts";
import { cliJson } from "../support/cli.ts";
import { scratchFolder } from "../support/scratch.ts";

export const DESKTOP = { width: 1200, height: 800 };
export const PHONE = { width: 360, height: 740 };
const PATIENCE_MS = 60_000;

const browser = await launchBrowser();
afterAll(() => browser.close());

export async function demoHome() {
  const home = scratchFolder();
  await cliJson(home, ["init", "--demo"]);
  return home;
}

/** `prepare` gets the page before it loads. */
export async function open(url, { prepare, ...options } = {}) {
  const context = await browser.newContext({ viewport: DESKTOP, locale: "en-US", ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  const faults = [];
  await context.route(
    (address) => address.origin !== new URL(url).origin,
    (route) => faults.push(route.request().url()) && route.abort(),
  );
  const page = await context.newPage();
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  page.on("console", (message) => {
    if (/Content.Security.Policy|Trusted/i.test(message.text())) faults.push(message.text());
  });
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await prepare?.(page);
  await page.goto(url);
  return page;
}

/** An expectation that holds once the page has caught up. */
export function soon(read) {
  return expect.poll(read, { timeout: PATIENCE_MS });
}

export function tab(page, name) {
  return page.getByRole("navigation", { name: "Archive" }).getByRole("link", { name });
}

export function press(page, name) {
  return page.getByRole("button", { name }).click();
}

export function scrollOf(page) {
  return page.evaluate(() => scrollY);
}

export function textsIn(scope) {
  return scope.locator("article .row-body > .post-text").allTextContents();
}

/** Holds back a route's requests until the function that it gives is called. */
export async function hold(page, route) {
  const { promise, resolve } = Promise.withResolvers();
  await page.route(`**/api/birdclaw/${route}*`, (request) =>
    promise.then(() => request.fallback()),
  );
  return resolve;
}

/** Passes axe's WCAG 2.2 AA rules and best practices, and needs no sideways scrolling. */
export async function expectAccessible(page) {
  await page.evaluate(axe.source);
  const violations = await page.evaluate(async () => {
    // A month's bar can be narrow, which WCAG allows since the menu beside it does the same.
    const sizes = await window.axe.run({ exclude: [".bars"] }, { runOnly: ["target-size"] });
    const rest = await window.axe.run();
    return [...sizes.violations, ...rest.violations].map(
      ({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`,
    );
  });
  expect(violations).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThan(
    1,
  );
}
