import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { prepareConnection } from "../../infra/clients/connection.ts";
import { destroy, planDestroy } from "../../infra/deploy/destroy.ts";
import { requireDeployment } from "../../infra/state.ts";
import { deployTo } from "../support/cloudflare/deployed.ts";
import { scratchFolder } from "../support/scratch.ts";
import { holdings, outline, useAccount } from "./support.ts";

const { cloudflare, state, session, saved, deploy } = await useAccount();
const run = (hostname) => destroy(session, hostname, () => {});

test("removes the hostname first and the tunnel last, and of local files only its own", async () => {
  const { deployment } = await deploy();
  prepareConnection(session.rootDir, deployment, "codex");
  writeFileSync(join(session.rootDir, "birdgate.sqlite"), "");
  state.tunnels[0].connections = [{ id: "left-by-a-stopped-connector" }];
  cloudflare.calls.length = 0;

  await run();
  expect(outline(cloudflare.writes())).toEqual([
    "DELETE workers/domains/*",
    "DELETE workers/scripts/*",
    "DELETE access/apps/*",
    "DELETE access/policies/*",
    "DELETE access/service_tokens/*",
    "DELETE connectivity/directory/services/*",
    "DELETE cfd_tunnel/*/connections",
    "DELETE cfd_tunnel/*",
  ]);
  expect(holdings(state)).toEqual({});
  // The empty lock file stays, since deleting it would let two commands hold the lock.
  expect(readdirSync(session.rootDir)).toEqual(["birdgate-deployment.lock", "birdgate.sqlite"]);
});

test("a dry run and a declined plan change nothing", async () => {
  const { deployment } = await deploy();
  cloudflare.calls.length = 0;
  expect((await planDestroy(session)).changes).toHaveLength(7);
  const decline = () => Promise.reject(new Error("No."));
  await expect(destroy(session, undefined, decline)).rejects.toThrow("No.");
  expect([cloudflare.writes(), saved()]).toEqual([[], deployment]);
});

test("a connector that still runs is named, and a second run finishes once it has stopped", async () => {
  await deploy();
  Object.assign(state.tunnels[0], { connections: [{ id: "live" }], isConnectorRunning: true });
  expect((await planDestroy(session)).isTunnelConnected).toBe(true);
  await expect(run()).rejects.toThrow("stop `birdgate up`");
  expect(() => requireDeployment(session.rootDir)).toThrow("incomplete");

  state.tunnels[0].isConnectorRunning = false;
  await run();
  expect(holdings(state)).toEqual({});
});

test("naming another hostname removes that one, and keeps this home's deployment", async () => {
  const { deployment } = await deploy();
  const ours = holdings(state);
  await deployTo(cloudflare, scratchFolder(), {
    hostname: "old.example.com",
    upstream: "hostname",
  });
  expect(await run("old.example.com")).toMatchObject({ removesState: false });
  expect([holdings(state), saved()]).toEqual([ours, deployment]);
});

test("the same hostname can be deployed again, though Cloudflare remembers the old tunnel", async () => {
  await deploy();
  await run();
  expect((await deploy()).deployment.tunnel.id).toBe(state.tunnels[1].id);
});

test("with no state and no hostname, it says how to name one", async () => {
  await expect(run()).rejects.toThrow("birdgate destroy HOSTNAME");
});
