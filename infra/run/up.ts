import { BirdgateError, errorCode, errorMessage } from "../../contract/errors.ts";
import type { StartReport } from "../../contract/tunnel-origin.ts";
import { type CompleteDeployment, requireDeployment } from "../state.ts";
import { connectionAdvice, requireCloudflared } from "./cloudflared.ts";
import { readRunRecord, removeRunRecord } from "./record.ts";
import { createStack, type StackStatus } from "./stack.ts";
import { createSlot, pause, type Supervised } from "./supervise.ts";

const TIMING = {
  /** How often the saved deployment and the tunnel are looked at. */
  pollMs: 500,
  /** How long the tunnel may stay unconnected before we give advice. */
  patienceMs: 20_000,
  graceMs: 10_000,
  backOff: { firstDelayMs: 500, longestDelayMs: 30_000, steadyMs: 60_000 },
};

export interface UpOptions {
  rootDir: string;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  say(line: string): void;
  /** Keeps the published account fresh once the origin has started, and follows it if it changes. */
  startSync?(accountId: string): Supervised;
  /** Called whenever both programs have become ready, so also after a restart. */
  onReady(deployment: CompleteDeployment): void;
  timing?: typeof TIMING;
}

/**
 * Serves the saved deployment, following its changes, until `signal` or until it is destroyed.
 * A failure at the outset is thrown, since someone is there to mend it; a later one is retried.
 */
export async function runUp(options: UpOptions): Promise<void> {
  const { rootDir, env, signal, say, startSync, timing = TIMING } = options;
  await requireCloudflared(requireDeployment(rootDir).upstream, env);

  const stack = createStack({ rootDir, env, say, ...timing });
  const announce = createAnnouncer(options, timing.patienceMs);
  const sync = startSync && createSlot(({ id }: { id: string }) => startSync(id));
  let hasStarted = false;
  try {
    for (; !signal.aborted; await pause(timing.pollMs, signal)) {
      let deployment: CompleteDeployment;
      try {
        deployment = requireDeployment(rootDir);
      } catch (error) {
        if (errorCode(error) === "not_deployed") return say("The deployment has been removed.");
        // The settings that we hold may have been revoked, so it is not safe to go on with them.
        await stack.stop();
        announce.paused(errorMessage(error));
        continue;
      }

      const status = await stack.serve(deployment);
      if (!hasStarted && status.lastStart) {
        assertStarted(status.lastStart, rootDir);
        hasStarted = true;
      }
      if (hasStarted) await sync?.hold({ id: deployment.account.id });
      announce.serving(deployment, status);
    }
  } finally {
    await Promise.all([stack.stop(), sync?.hold(undefined)]);
    removeRunRecord(rootDir);
  }
}

function assertStarted(report: StartReport, rootDir: string): void {
  if (report.ok) return;
  const other = report.code === "port_in_use" && readRunRecord(rootDir);
  if (!other) throw new BirdgateError(report.code, report.message);
  throw new BirdgateError(
    "already_running",
    `\`birdgate up\` is already running, as process ${other.pid}, perhaps as a service.`,
    { cause: report.message },
  );
}

/** Says each change of readiness once. */
function createAnnouncer({ say, onReady }: UpOptions, patienceMs: number) {
  let phase = "starting";
  let since = performance.now();

  function enter(next: string, tell?: () => void): void {
    if (next === phase) return;
    phase = next;
    since = performance.now();
    tell?.();
  }

  return {
    paused(reason: string): void {
      enter(`paused: ${reason}`, () => say(`Serving nothing for now. ${reason}`));
    },
    serving(deployment: CompleteDeployment, { isListening, isConnected }: StackStatus): void {
      if (!isListening) enter("starting");
      else if (isConnected) enter("ready", () => onReady(deployment));
      else if (phase === "ready") enter("connecting", () => say("The tunnel lost its connection."));
      else if (phase === "connecting" && performance.now() - since >= patienceMs) {
        const advice = connectionAdvice(deployment.upstream);
        enter("stuck", () => say(`The tunnel has not connected yet. ${advice}`));
      } else if (phase !== "stuck") enter("connecting");
    },
  };
}
