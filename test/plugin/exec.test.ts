import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { defaultBirdclawExec } from "../../plugin/index.ts";
import { scratchFolder } from "../support/scratch.ts";

const OPTIONS = { env: {}, timeoutMs: 60_000, maxBufferBytes: 10_000 };

function runNode(script, options = {}, args = []) {
  return defaultBirdclawExec(process.execPath, ["-e", script, ...args], { ...OPTIONS, ...options });
}

test("stderr does not make a failure, and no shell reads the arguments", async () => {
  const script = "console.error('warning'); console.log(process.argv[1])";
  expect(await runNode(script, {}, ["$HOME; *"])).toEqual({
    stdout: "$HOME; *\n",
    stderr: "warning\n",
  });
});

test("a failure carries the last 2,048 characters of stderr, and not the query", async () => {
  const script = "console.error('x'.repeat(3000) + 'END'); process.exitCode = 5";
  const error = await runNode(script, {}, ["private query"]).catch((error) => error);
  expect(error).toMatchObject({ kind: "failed", stderrTail: `${"x".repeat(2045)}END` });
  expect(error.message).toBe(`The CLI exited with code 5: ${error.stderrTail}`);
});

test("an error that is only on stdout is reported", async () => {
  const script = `console.log('{"ok":false,"error":"signed out"}'); process.exitCode = 1`;
  await expect(runNode(script)).rejects.toThrow("code 1: signed out");
});

test("a missing program is told from one that cannot start", async () => {
  await expect(defaultBirdclawExec("/no/such/cli", [], OPTIONS)).rejects.toMatchObject({
    kind: "not-installed",
  });
  await expect(defaultBirdclawExec(import.meta.filename, [], OPTIONS)).rejects.toMatchObject({
    kind: "failed",
    message: "The CLI could not be started (EACCES).",
  });
});

test("output over the cap is a failure", async () => {
  await expect(runNode("console.log('x'.repeat(20000))")).rejects.toThrow("printed too much");
});

test("a time-out is reported at once, and the program gets time to store its page before it is killed", async () => {
  const HOUR_MS = 3_600_000;
  const file = join(scratchFolder(), "pid");
  const script = `process.on("SIGTERM", () => {});
    fs.writeFileSync(process.argv[1], String(process.pid));
    setTimeout(() => {}, 120_000)`;
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  const outcome = runNode(script, { timeoutMs: HOUR_MS }, [file]).catch((error) => error);
  const patience = { timeout: 60_000 };
  const pid = await vi.waitUntil(() => existsSync(file) && Number(readFileSync(file)), patience);

  vi.advanceTimersToNextTimer();
  expect(await outcome).toMatchObject({ kind: "timeout" });
  vi.advanceTimersByTime(70_000);
  expect(vi.getTimerCount(), "the kill is still to come").toBe(1);
  expect(process.kill(pid, 0)).toBe(true);

  vi.advanceTimersToNextTimer();
  await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow("ESRCH"), patience);
});

test("a program that reads its input is not left waiting", async () => {
  const { stdout } = await runNode("process.stdin.resume().on('end', () => console.log('end'))");
  expect(stdout).toBe("end\n");
});
