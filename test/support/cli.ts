import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export const BIN = fileURLToPath(new URL("../../dist/birdgate.js", import.meta.url));

/** Starts the built CLI with none of the developer's own settings. */
export function spawnCli(home, args, env = {}) {
  return spawn(process.execPath, [BIN, ...args], {
    env: { PATH: process.env.PATH, HOME: home, BIRDCLAW_HOME: home, TZ: "UTC", ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
}

/** Runs the built CLI to its end. */
export async function runCli(home, args, env = {}) {
  const child = spawnCli(home, args, env);
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  return { code, stdout, stderr };
}

/** Runs a command that must succeed, and gives its JSON. */
export async function cliJson(home, args, env = {}) {
  const { code, stdout, stderr } = await runCli(home, ["--json", ...args], env);
  if (code !== 0) throw new Error(`birdgate ${args.join(" ")} exited ${code}: ${stderr}`);
  return JSON.parse(stdout);
}
