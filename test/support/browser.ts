import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const PROGRAMS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

/** Without these, Chromium calls home at every start. */
const OFFLINE_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const found =
    process.env.CHROMIUM_BIN ||
    PROGRAMS.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!found) throw new Error("Install Chromium, or set CHROMIUM_BIN to it or to Google Chrome.");
  return found;
}

/** Headless Chromium with an empty profile. */
export function launchBrowser() {
  return chromium.launch({ executablePath: findChromium(), args: OFFLINE_FLAGS });
}
