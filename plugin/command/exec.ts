/** Runs the CLI with no shell. Its exit code is the only sign of success; stderr is never one. */
import { type ExecFileException, execFile } from "node:child_process";
import { basename } from "node:path";
import { BirdgateError } from "../../contract/errors.ts";
import { fieldsOf, parseJson } from "../../contract/json.ts";

const STDERR_TAIL_CHARACTERS = 2048;
/** After SIGTERM a sync first stores the page that X has billed for, and xurl may take 70 s over it. */
const KILL_GRACE_MS = 90_000;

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

export const defaultBirdclawExec: BirdclawExec = (bin, args, options) =>
  new Promise((resolve, reject) => {
    const { env, timeoutMs, maxBufferBytes } = options;
    const child = execFile(
      bin,
      args,
      { env, maxBuffer: maxBufferBytes },
      (error, stdout, stderr) => {
        clearTimeout(timer);
        if (error) reject(failure(bin, error, { stdout, stderr }));
        else resolve({ stdout, stderr });
      },
    );
    let stderrSoFar = "";
    child.stderr?.on("data", (text) => {
      stderrSoFar += text;
    });
    // Not execFile's own time-out, which waits for ever on a program that ignores SIGTERM.
    let timer = setTimeout(() => {
      reject(timeout(timeoutMs, stderrSoFar));
      // A grandchild may hold the pipes open.
      child.stdout?.destroy();
      child.stderr?.destroy();
      child.kill("SIGTERM");
      timer = setTimeout(() => child.kill("SIGKILL"), KILL_GRACE_MS);
    }, timeoutMs);
    child.stdin?.end();
  });

function tail(text: string): string {
  return text.trim().slice(-STDERR_TAIL_CHARACTERS);
}

function timeout(timeoutMs: number, stderr: string): BirdclawCliError {
  const message = `The CLI timed out after ${timeoutMs / 1000} s and was told to stop.`;
  return new BirdclawCliError("timeout", message, tail(stderr));
}

/** Not `error.message`, which repeats the command line and so the owner's query. */
function failure(
  bin: string,
  error: ExecFileException,
  { stdout, stderr }: BirdclawExecResult,
): BirdclawCliError {
  if (error.code === "ENOENT") {
    return new BirdclawCliError("not-installed", `${basename(bin)} is not installed.`);
  }
  const { code, error: reported } = fieldsOf(parseJson(stdout));
  if (code === "database_older") {
    const message = `${reported} In the agent's project, put \`npx\` before that command.`;
    return new BirdclawCliError("failed", message, tail(stderr));
  }
  // birdclaw reports a failed sync on stdout alone.
  const detail = tail(stderr) || (typeof reported === "string" ? tail(reported) : "");
  const outcome = `The CLI ${describeEnd(error)}`;
  return new BirdclawCliError(
    "failed",
    detail ? `${outcome}: ${detail}` : `${outcome}.`,
    tail(stderr),
  );
}

function describeEnd({ code, signal }: ExecFileException): string {
  if (code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") return "printed too much and was stopped";
  if (typeof code === "string") return `could not be started (${code})`;
  return signal ? `was ended by ${signal}` : `exited with code ${code}`;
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
