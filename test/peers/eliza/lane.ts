import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { listen } from "../../../infra/rehearsal/http.ts";
import { root } from "../../../scripts/bundle.js";
import { scratchFolder } from "../../support/scratch.ts";
import { installPeers } from "../install.ts";

/** Installs an elizaOS, and beside it birdgate from its packed tarball. Gives the folder. */
export async function prepareLane(name) {
  const lane = join(import.meta.dirname, "..", name);
  await installPeers(lane);

  const packed = scratchFolder();
  // The declarations are not part of the bundle that every test run makes.
  execFileSync("tsc", ["-p", "plugin/tsconfig.types.json"], { cwd: root });
  const listing = execFileSync(
    "npm",
    ["pack", "--json", "--ignore-scripts", "--pack-destination", packed],
    { cwd: root },
  );
  const [{ filename }] = Object.values(JSON.parse(listing));

  const installed = join(lane, "node_modules", "birdgate");
  rmSync(installed, { recursive: true, force: true });
  mkdirSync(installed);
  execFileSync("tar", ["-xzf", join(packed, filename), "--strip-components=1", "-C", installed]);
  symlinkSync(join(root, "node_modules"), join(installed, "node_modules"));
  return lane;
}

/** Starts one of a lane's programs, with none of the developer's settings. */
export async function startAgent(script, env, launcher = [process.execPath]) {
  const home = scratchFolder();
  const [program, ...args] = launcher;
  const child = spawn(program, [...args, script], {
    cwd: home,
    env: {
      PATH: process.env.PATH,
      HOME: home,
      DO_NOT_TRACK: "1",
      ELIZA_NO_PLUGIN_AUTO_INSTALL: "true",
      ...env,
    },
    stdio: ["ignore", "pipe", "pipe", "ipc"],
  });
  let log = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (chunk) => {
      log += chunk;
    });
  }
  const exited = once(child, "exit");

  async function nextAnswer() {
    const died = exited.then(() => [{ error: "The agent exited." }]);
    const [{ value, error }] = await Promise.race([once(child, "message"), died]);
    if (error) throw new Error(`${error}\n${log}`);
    return value;
  }

  return {
    ...(await nextAnswer()),
    log: () => log,
    call(name, argument) {
      child.send({ name, argument });
      return nextAnswer();
    },
    async stop() {
      child.kill("SIGKILL");
      await exited;
    },
  };
}

/** A loopback server that answers everything with an empty page. */
export function startBlankSite() {
  return listen((_request, response) => response.setHeader("content-type", "text/html").end());
}

/** The 1.7.2 server, on loopback. */
export async function startServer(lane, env) {
  // Its Sentry has no off switch, only an address.
  const sentry = await startBlankSite();
  // It refuses port 0, and moves on by itself if this one has been taken.
  const free = await startBlankSite();
  await free.close();
  const server = await startAgent(join(lane, "server.ts"), {
    SENTRY_DSN: `http://sink@127.0.0.1:${sentry.port}/1`,
    SERVER_HOST: "127.0.0.1",
    SERVER_PORT: String(free.port),
    ...env,
  });
  return { ...server, stop: () => server.stop().then(sentry.close) };
}
