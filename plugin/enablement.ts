import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { expandHome } from "./command/locate.ts";
import type { SettingsSource } from "./host.ts";
import { readSetting } from "./settings.ts";

type Environment = Record<string, string | undefined>;

/** The part of an elizaOS 2.x configuration that forces the plugin on or off. */
export interface BirdclawHostConfig {
  agents?: { list?: { birdclaw?: boolean }[]; defaults?: { birdclaw?: boolean } };
}

function isMobile(env: Environment): boolean {
  const platforms = [process.platform, env.ELIZA_PLATFORM?.trim().toLowerCase()];
  return platforms.some((platform) => platform === "android" || platform === "ios");
}

function readSwitch(value = ""): boolean | undefined {
  if (/^(1|true|yes)$/i.test(value.trim())) return true;
  return /^(0|false|no)$/i.test(value.trim()) ? false : undefined;
}

function isOnThisMachine(env: Environment): boolean {
  const userHome = env.HOME ?? homedir();
  const onPath = (env.PATH ?? "")
    .split(delimiter)
    .filter(Boolean)
    .map((folder) => join(folder, "birdclaw"));
  return [env.BIRDCLAW_BIN, env.BIRDCLAW_HOME, "~/.birdclaw", ...onPath].some(
    (path) => path && existsSync(expandHome(path.trim(), userHome)),
  );
}

/** For a host that picks its plugins: whether this machine wants this one. */
export function birdclawRequested(
  config: BirdclawHostConfig = {},
  env: Environment = process.env,
): boolean {
  if (isMobile(env)) return false;
  return (
    config.agents?.list?.[0]?.birdclaw ??
    config.agents?.defaults?.birdclaw ??
    readSwitch(env.ELIZA_BIRDCLAW) ??
    isOnThisMachine(env)
  );
}

/** Why a plugin that was loaded anyway must do nothing, if it must. */
export function reasonToStayOff(runtime: SettingsSource | undefined): string | undefined {
  if (isMobile(process.env)) return "The X archive is not available on mobile.";
  return readSwitch(readSetting(runtime, "ELIZA_BIRDCLAW")) === false
    ? "The X archive is switched off by ELIZA_BIRDCLAW."
    : undefined;
}
