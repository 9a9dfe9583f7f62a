import { type Command, Option } from "commander";
import { BirdgateError } from "../../contract/errors.ts";
import { connectCloudflare } from "../../infra/cloudflare/api.ts";
import type { Session } from "../../infra/deploy/session.ts";
import { resolveHome } from "../../origin/home.ts";
import { note, wantsJson } from "../output.ts";
import { printableLine } from "../terminal.ts";

const DONE = { create: "Created", update: "Updated", remove: "Removed" };

export interface ReviewOptions {
  dryRun?: boolean;
  yes?: boolean;
}

export function openSession(): Session {
  return {
    rootDir: resolveHome().rootDir,
    api: connectCloudflare(process.env, { onWait: note }),
    onChange: ({ action, kind, name }) => note(printableLine(`${DONE[action]} ${kind}: ${name}`)),
  };
}

export function addReviewOptions(command: Command): Command {
  return command
    .addOption(new Option("--dry-run", "print the plan, and change nothing"))
    .addOption(new Option("-y, --yes", "carry the plan out without asking"));
}

/** Shows the plan, with `--json` too, so that its warnings come before its changes. */
export function showPlan(command: Command, plan: string): void {
  (wantsJson(command) ? process.stderr : process.stdout).write(`${plan}\n\n`);
}

/** Returns only on a yes, so that a script cannot take a declined plan for a finished one. */
export async function askToProceed(options: ReviewOptions, question: string): Promise<void> {
  if (options.yes) return;
  if (!process.stdin.isTTY) {
    throw new BirdgateError(
      "confirmation_needed",
      "Nothing was changed, since there is no terminal to ask in. Add --yes to carry the plan out.",
    );
  }
  const { confirm } = await import("@clack/prompts");
  const answer = await confirm({ message: question, initialValue: false, output: process.stderr });
  if (answer !== true) throw new BirdgateError("declined", "Nothing was changed.");
}
