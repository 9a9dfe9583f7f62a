import { expect, test } from "vitest";
import { defaultBirdclawExec } from "../../plugin/index.ts";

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

test("a program that ignores SIGTERM still times out", async () => {
  const script = "process.on('SIGTERM', () => {}); setInterval(() => {}, 1000)";
  await expect(runNode(script, { timeoutMs: 500 })).rejects.toMatchObject({ kind: "timeout" });
});

test("a program that reads its input is not left waiting", async () => {
  const { stdout } = await runNode("process.stdin.resume().on('end', () => console.log('end'))");
  expect(stdout).toBe("end\n");
});
