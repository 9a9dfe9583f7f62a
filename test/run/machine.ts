import { onTestFinished } from "vitest";
import { runUp } from "../../infra/run/up.ts";
import { fakeCloudflared } from "../support/cloudflared.ts";
import { unusedPort } from "../support/port.ts";
import { saveInventedDeployment } from "../support/saved-deployment.ts";
import { scratchFolder } from "../support/scratch.ts";
import { seedHome, tweet } from "../support/store.ts";

/** A home with an archive and a saved deployment, and a PATH that holds only the stand-in. */
export async function deployedMachine(changes = {}) {
  const home = await seedHome(scratchFolder(), [tweet(1, "hello")]);
  const deployment = saveInventedDeployment(home, { port: await unusedPort(), ...changes });
  const cloudflared = fakeCloudflared();
  return { home, deployment, cloudflared, env: { PATH: cloudflared.folder } };
}

/** Runs `up` in this process with short delays, until `stop` or the end of the test. */
export function startUp({ home, env, startSync }, timing = {}, cleanUpWith = onTestFinished) {
  const stopping = new AbortController();
  const seen = { log: "", readyCount: 0 };
  const finished = runUp({
    rootDir: home,
    env,
    signal: stopping.signal,
    say(line) {
      seen.log += `${line}\n`;
    },
    startSync,
    onReady: () => seen.readyCount++,
    timing: {
      pollMs: 20,
      patienceMs: 3_600_000,
      graceMs: 60_000,
      backOff: { firstDelayMs: 10, longestDelayMs: 200, steadyMs: 60_000 },
      ...timing,
    },
  });
  function stop() {
    stopping.abort();
    return finished;
  }
  cleanUpWith(stop);
  return { seen, finished, stop };
}

/** 401 for a wrong bearer, 403 for the right one (as no JWT is sent), and 0 for no answer. */
export function originStatus({ port, bearer }, path = "/mcp") {
  const headers = { authorization: `Bearer ${bearer}` };
  return fetch(`http://127.0.0.1:${port}${path}`, { headers }).then(
    ({ status }) => status,
    () => 0,
  );
}

export function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
