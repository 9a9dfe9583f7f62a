import { once } from "node:events";
import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { readRunRecord } from "../../infra/run/record.ts";
import { saveDeployment, statePath } from "../../infra/state.ts";
import { unusedPort } from "../support/port.ts";
import { until } from "../support/until.ts";
import { deployedMachine, isAlive, originStatus, startUp } from "./machine.ts";

async function running(changes, env) {
  const machine = await deployedMachine(changes);
  const up = startUp({ ...machine, env: { ...machine.env, ...env } });
  await until(() => up.seen.readyCount === 1);
  return { ...machine, ...up };
}

describe("cloudflared", () => {
  test("gets its token by the environment, and none of our other secrets or settings", async () => {
    const { cloudflared, deployment } = await running(
      {},
      {
        CLOUDFLARE_API_TOKEN: "api",
        TUNNEL_LOGLEVEL: "debug",
        TUNNEL_TOKEN: "another",
        TUNNEL_REGION: "us",
      },
    );
    const [{ args, env }] = cloudflared.runs();
    expect(env).toMatchObject({ TUNNEL_TOKEN: deployment.tunnel.token, TUNNEL_REGION: "us" });
    expect(Object.keys(env).filter((name) => /CLOUDFLARE|LOGLEVEL|BIRDCLAW/.test(name))).toEqual(
      [],
    );
    expect(args.join(" ")).not.toContain(deployment.tunnel.token);
    expect(args.join(" ")).toMatch(
      /--metrics 127\.0\.0\.1:\d+ --loglevel warn .*--protocol quic run$/,
    );
    expect(readFileSync(args[args.indexOf("--config") + 1], "utf8")).toBe("no-autoupdate: true\n");
  });

  test("may fall back to TCP with a second hostname", async () => {
    const { cloudflared } = await running({ upstream: "hostname" });
    expect(cloudflared.runs()[0].args).not.toContain("--protocol");
  });

  test("is restarted with growing delays, and its complaints are shown without the token", async () => {
    const { cloudflared, seen, deployment } = await running();
    cloudflared.set("crash");
    process.kill(cloudflared.runs()[0].pid, "SIGKILL");
    await until(() => seen.log.includes("exited with code 1. Trying again in 0.04 s."));
    cloudflared.set("crash", false);
    await until(() => seen.readyCount === 2);
    expect(seen.log).toContain("cloudflared was ended by SIGKILL. Trying again in 0.01 s.");
    expect(seen.log).toContain("cloudflared: ERR bad token [token]");
    expect(seen.log).not.toContain(deployment.tunnel.token);
  });

  test("is not ready until it has connected, and gets advice when that takes long", async () => {
    const machine = await deployedMachine();
    machine.cloudflared.set("offline");
    const { seen } = startUp(machine, { patienceMs: 50 });
    await until(() => seen.log.includes("outbound UDP to port 7844"));
    expect(seen.readyCount).toBe(0);
    machine.cloudflared.set("offline", false);
    await until(() => seen.readyCount === 1);
    machine.cloudflared.set("offline");
    await until(() => seen.log.includes("The tunnel lost its connection."));
  });

  test("is killed when it will not stop", async () => {
    const machine = await deployedMachine();
    machine.cloudflared.set("stubborn");
    const { seen, stop } = startUp(machine, { graceMs: 300 });
    await until(() => seen.readyCount === 1);
    await stop();
    expect(isAlive(machine.cloudflared.runs()[0].pid)).toBe(false);
    expect(readRunRecord(machine.home)).toBeUndefined();
  });
});

describe("the origin", () => {
  test("mounts /mcp and nothing else", async () => {
    const { deployment } = await running({}, { BIRDCLAW_WEB_TOKEN: "w".repeat(40) });
    expect(await originStatus({ ...deployment, bearer: "wrong" })).toBe(401);
    for (const path of ["/", "/birdclaw", "/api/birdclaw/status"]) {
      expect(await originStatus(deployment, path)).toBe(404);
    }
  });

  test("is restarted after a crash, while the tunnel stays up", async () => {
    const { seen, cloudflared, deployment } = await running();
    process.kill(Number(/as process (\d+)/.exec(seen.log)[1]), "SIGKILL");
    await until(() => seen.readyCount === 2);
    expect(seen.log).toContain("The origin was ended by SIGKILL.");
    expect(await originStatus(deployment)).toBe(403);
    expect(cloudflared.runs()).toHaveLength(1);
  });

  test("is tried again while it cannot start, and the tunnel waits for it", async () => {
    const { seen, cloudflared, home } = await running();
    const database = join(home, "birdgate.sqlite");
    renameSync(database, `${database}.away`);
    process.kill(Number(/as process (\d+)/.exec(seen.log)[1]), "SIGKILL");
    await until(() => seen.log.includes("The origin could not start: There is no database"));
    await until(() => !isAlive(cloudflared.runs()[0].pid));
    renameSync(`${database}.away`, database);
    await until(() => seen.readyCount === 2);
  });
});

describe("when the saved deployment changes", () => {
  test("a new bearer replaces the old one, and the tunnel stays up", async () => {
    const { home, deployment, seen, cloudflared } = await running();
    const rotated = { ...deployment, bearer: "n".repeat(43) };
    saveDeployment(home, rotated);
    await until(() => seen.readyCount === 2);
    expect([await originStatus(deployment), await originStatus(rotated)]).toEqual([401, 403]);
    expect(seen.log).toContain("settings changed");
    expect(seen.log).not.toContain(rotated.bearer);
    expect(cloudflared.runs()).toHaveLength(1);
  });

  test("the sync follows the published account, and ends with `up`", async () => {
    const machine = await deployedMachine();
    const { home, deployment } = machine;
    const events = [];
    function startSync(id) {
      events.push(`start ${id}`);
      return { stop: async () => events.push(`stop ${id}`) };
    }
    const { stop } = startUp({ ...machine, startSync });
    await until(() => events.length === 1);
    saveDeployment(home, { ...deployment, account: { id: "acct_2", handle: "other" } });
    await until(() => events.length === 3);
    await stop();
    const first = deployment.account.id;
    expect(events).toEqual([`start ${first}`, `stop ${first}`, "start acct_2", "stop acct_2"]);
  });

  test("a new tunnel restarts cloudflared alone", async () => {
    const { home, deployment, seen, cloudflared } = await running();
    saveDeployment(home, { ...deployment, tunnel: { id: "new", token: "new-token" } });
    await until(() => seen.readyCount === 2);
    expect(cloudflared.runs().map(({ pid }) => isAlive(pid))).toEqual([false, true]);
    expect(cloudflared.runs()[1].env.TUNNEL_TOKEN).toBe("new-token");
    expect(seen.log).not.toContain("Restarting the origin");
  });

  test("the tunnel never leads to a port that another program holds", async () => {
    const { home, deployment, seen, cloudflared } = await running();
    const port = await unusedPort();
    const other = createServer().listen(port, "127.0.0.1");
    onTestFinished(() => void other.close());
    await once(other, "listening");
    saveDeployment(home, { ...deployment, port });
    await until(() => seen.log.includes(`Port ${port} is in use`));
    expect(cloudflared.runs().map(({ pid }) => isAlive(pid))).toEqual([false]);
  });

  test.each([
    ["damaged", ({ home }) => writeFileSync(statePath(home), "{")],
    [
      "incomplete",
      ({ home, deployment }) => saveDeployment(home, { ...deployment, isComplete: false }),
    ],
  ])("nothing is served while it is %s", async (word, spoil) => {
    const up = await running();
    spoil(up);
    await until(() => up.seen.log.includes("Serving nothing for now."));
    expect(up.seen.log).toContain(word);
    expect(await originStatus(up.deployment)).toBe(0);
    expect(isAlive(up.cloudflared.runs()[0].pid)).toBe(false);
    saveDeployment(up.home, up.deployment);
    await until(() => up.seen.readyCount === 2);
  });

  test("`up` ends once it is removed", async () => {
    const { home, deployment, finished, cloudflared } = await running();
    rmSync(statePath(home));
    await finished;
    expect(await originStatus(deployment)).toBe(0);
    expect(isAlive(cloudflared.runs()[0].pid)).toBe(false);
  });
});
