import type { Command } from "commander";
import { resolveHome } from "../../origin/home.ts";
import { setPaused } from "../../origin/rules/pause.ts";
import { respond } from "../output.ts";

export function define(command: Command): void {
  command.action(async () => {
    const changed = await setPaused(resolveHome(), true);
    respond(
      command,
      { ok: true, paused: true, changed },
      () =>
        `${changed ? "Paused" : "Already paused"}. Every MCP client is refused until \`birdgate resume\`. Nothing is undeployed.`,
    );
  });
}
