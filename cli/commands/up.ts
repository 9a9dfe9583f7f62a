import type { Command } from "commander";
import { runUp } from "../../infra/run/up.ts";
import { publicUrl, requireDeployment } from "../../infra/state.ts";
import { resolveHome } from "../../origin/home.ts";
import {
  parseSyncInterval,
  type SyncSchedule,
  startSyncSchedule,
} from "../../origin/sync/schedule.ts";
import { note, toJson, wantsJson } from "../output.ts";
import { stopSignal } from "../signals.ts";

export function define(command: Command): void {
  command
    .option("--sync-every <time>", "sync now and then this often, as in 30m", parseSyncInterval)
    .addHelpText(
      "after",
      "\nIt serves what `birdgate deploy` saved, and follows changes to that, such as a new bearer.\n" +
        "The web page is not served: run `birdgate serve` beside it.",
    )
    .action(({ syncEvery }: { syncEvery?: number }) => up(syncEvery, wantsJson(command)));
}

async function up(everyMs: number | undefined, json: boolean): Promise<void> {
  const home = resolveHome();
  let schedule: SyncSchedule | undefined;
  let wasReady = false;
  try {
    await runUp({
      rootDir: home.rootDir,
      env: process.env,
      signal: stopSignal(),
      say: note,
      onStarted() {
        if (!everyMs) return;
        const account = requireDeployment(home.rootDir).account.id;
        schedule = startSyncSchedule({ home, account, everyMs, log: note });
      },
      onReady(deployment) {
        const url = publicUrl(deployment);
        // One line, since whoever reads it cannot wait for stdout to end.
        const first = json
          ? toJson({ ok: true, url, port: deployment.port, pid: process.pid })
          : `Ready at ${url}. \`birdgate doctor\` checks the whole path, and Ctrl-C stops it.`;
        if (wasReady) note(`Ready again at ${url}.`);
        else process.stdout.write(`${first}\n`);
        wasReady = true;
      },
    });
  } finally {
    await schedule?.stop();
  }
  note("Stopped.");
}
