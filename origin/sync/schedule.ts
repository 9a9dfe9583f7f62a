import { execFile } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { BirdgateError } from "../../contract/errors.ts";
import type { SyncReport } from "../../contract/triage.ts";
import type { Home } from "../home.ts";

const UNIT_MS: Record<string, number> = { m: 60_000, h: 3_600_000, d: 86_400_000 };
/** X allows 15 DM requests in 15 minutes, and every run costs a little. */
const MIN_INTERVAL_MS = 60_000;
/** X keeps the home timeline for seven days. */
const MAX_INTERVAL_MS = 7 * 86_400_000;
/** How long a stopped run has to store the page on its way. */
const STOP_GRACE_MS = 5000;

/** The value of `--sync-every`, such as `30m`, `2h` or `1d`, in milliseconds. */
export function parseSyncInterval(text: string): number {
  const [, amount, unit = ""] = /^(\d+)([mhd])$/.exec(text.trim()) ?? [];
  const everyMs = Number(amount) * (UNIT_MS[unit] ?? Number.NaN);
  if (everyMs >= MIN_INTERVAL_MS && everyMs <= MAX_INTERVAL_MS) return everyMs;
  throw new BirdgateError(
    "usage",
    `--sync-every takes a time from 1m to 7d, such as 30m or 2h, and not "${text}".`,
  );
}

export interface ScheduleOptions {
  home: Home;
  everyMs: number;
  /** Gets one line per run: counts or the reason for a failure, never content. */
  log: (line: string) => void;
  /** An id or a handle, if not the default account's. */
  account?: string;
  /** Where xurl and bird are looked for. By default our own environment. */
  env?: NodeJS.ProcessEnv;
}

export interface SyncSchedule {
  /** Also ends a run in progress, which loses nothing that it has committed. */
  stop(): Promise<void>;
}

/** Runs `sync all` now, and again `everyMs` after each run ends, in a process of its own. */
export function startSyncSchedule(options: ScheduleOptions): SyncSchedule {
  const stopping = new AbortController();
  const finished = repeat(options, stopping.signal);
  return {
    stop() {
      stopping.abort();
      return finished;
    },
  };
}

async function repeat(options: ScheduleOptions, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    const line = await syncOnce(options, signal);
    if (signal.aborted) return;
    options.log(line);
    await sleep(options.everyMs, undefined, { signal }).catch((error: unknown) => {
      if (!signal.aborted) throw error;
    });
  }
}

function syncOnce({ home, account, env = process.env }: ScheduleOptions, signal: AbortSignal) {
  const cli = fileURLToPath(import.meta.resolve("#package/dist/birdgate.js"));
  return new Promise<string>((resolve) => {
    const stop = () => {
      child.kill();
      setTimeout(() => child.kill("SIGKILL"), STOP_GRACE_MS).unref();
    };
    const child = execFile(
      process.execPath,
      [cli, "sync", "all", "--json", ...(account ? [`--account=${account}`] : [])],
      { env: { ...env, BIRDCLAW_HOME: home.rootDir } },
      (error, stdout) => {
        signal.removeEventListener("abort", stop);
        resolve(describeRun(stdout, error?.signal ?? error?.code));
      },
    );
    signal.addEventListener("abort", stop);
  });
}

function describeRun(stdout: string, ending: unknown): string {
  let answer: SyncReport | { ok: false; error: string };
  try {
    answer = JSON.parse(stdout);
  } catch {
    return `Sync ended (${ending}) without a report. Run \`birdgate sync all\` to see why.`;
  }
  if (!answer.ok) return `Sync failed: ${answer.error.replaceAll("\n", " ")}`;
  const rest = answer.partial ? "; the next run fetches more" : "";
  return [`Sync read ${answer.count}, ${answer.added} new${rest}.`, ...answer.warnings].join(" ");
}
