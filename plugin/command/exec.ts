/** Runs the CLI with no shell. Its exit code is the only sign of success; stderr is never one. */
import { basename } from "node:path";
import { BirdgateError } from "../../contract/errors.ts";
import { fieldsOf, parseJson } from "../../contract/json.ts";
import { SYNC_STOP_GRACE_MS } from "../../contract/triage.ts";
import { describeEnding, isNotInstalled, type RunResult, run } from "../../system/run.ts";

const STDERR_TAIL_CHARACTERS = 2048;

export type BirdclawCliErrorKind = "not-installed" | "timeout" | "failed" | "bad-json";

export class BirdclawCliError extends BirdgateError {
  override name = "BirdclawCliError";
  readonly kind: BirdclawCliErrorKind;
  readonly stderrTail: string;

  constructor(
    kind: BirdclawCliErrorKind,
    message: string,
    stderrTail = "",
    options?: ErrorOptions,
  ) {
    super(kind, message, options);
    this.kind = kind;
    this.stderrTail = stderrTail;
  }
}

export interface BirdclawExecOptions {
  env: Record<string, string>;
  timeoutMs: number;
  maxBufferBytes: number;
}

export interface BirdclawExecResult {
  stdout: string;
  stderr: string;
}

/** Resolves only on exit code 0. */
export type BirdclawExec = (
  bin: string,
  args: readonly string[],
  options: BirdclawExecOptions,
) => Promise<BirdclawExecResult>;

export const defaultBirdclawExec: BirdclawExec = async (bin, args, options) => {
  const { env, timeoutMs, maxBufferBytes: maxOutputBytes } = options;
  const result = await run(bin, args, {
    env,
    timeoutMs,
    maxOutputBytes,
    graceMs: SYNC_STOP_GRACE_MS,
  });
  const { ending, stdout, stderr } = result;
  if (ending === "succeeded") return { stdout, stderr };
  throw ending === "timed_out" ? timeout(timeoutMs, stderr) : failure(bin, result);
};

function tail(text: string): string {
  return text.trim().slice(-STDERR_TAIL_CHARACTERS);
}

function timeout(timeoutMs: number, stderr: string): BirdclawCliError {
  const message = `The CLI timed out after ${timeoutMs / 1000} s and was told to stop.`;
  return new BirdclawCliError("timeout", message, tail(stderr));
}

function failure(bin: string, result: RunResult): BirdclawCliError {
  const { stdout, stderr } = result;
  if (isNotInstalled(result)) {
    return new BirdclawCliError("not-installed", `${basename(bin)} is not installed.`);
  }
  const { code, error: reported } = fieldsOf(parseJson(stdout));
  if (code === "database_older") {
    const message = `${reported} In the agent's project, put \`npx\` before that command.`;
    return new BirdclawCliError("failed", message, tail(stderr));
  }
  // birdclaw reports a failed sync on stdout alone.
  const detail = tail(stderr) || (typeof reported === "string" ? tail(reported) : "");
  const outcome = `The CLI ${describeEnding(result)}`;
  return new BirdclawCliError(
    "failed",
    detail ? `${outcome}: ${detail}` : `${outcome}.`,
    tail(stderr),
  );
}

export async function runBirdclawText(
  exec: BirdclawExec,
  bin: string,
  args: readonly string[],
  options: BirdclawExecOptions,
): Promise<string> {
  return (await exec(bin, args, options)).stdout.trim();
}

export async function runBirdclawJson(
  exec: BirdclawExec,
  bin: string,
  args: readonly string[],
  options: BirdclawExecOptions,
): Promise<unknown> {
  const { stdout, stderr } = await exec(bin, args, options);
  const value = parseJson(stdout);
  if (value !== undefined) return value;
  throw new BirdclawCliError(
    "bad-json",
    "The CLI printed something other than JSON.",
    tail(stderr),
  );
}
