import { type ChildProcess, spawn } from "node:child_process";

/**
 * Kills `child` when this process ends, even by SIGKILL, which runs none of our code. A shell waits
 * on a pipe from us, and the system closes that pipe however we end.
 */
export function killWithThisProcess(child: ChildProcess): void {
  // On Windows, Node already ends a process's children with it.
  if (child.pid === undefined || process.platform === "win32") return;
  const watchdog = spawn("/bin/sh", ["-c", 'read _; kill -KILL "$0"', String(child.pid)], {
    env: {},
    stdio: ["pipe", "ignore", "ignore"],
    // Out of our process group, so that Ctrl-C does not end it first.
    detached: true,
  });
  // Neither runs without the other: the child is never unwatched, and its id is never reused.
  child.on("exit", () => watchdog.kill("SIGKILL"));
  for (const event of ["exit", "error"]) watchdog.on(event, () => child.kill("SIGKILL"));
}
