import { readFileSync } from "node:fs";
import { parse } from "smol-toml";
import { expect, test } from "vitest";
import { readWorkerConfig } from "../../infra/worker-config.ts";
import { startGate, UPSTREAMS } from "./harness.ts";

test.each([
  ["MCP_HOSTNAME", "vpc", { MCP_HOSTNAME: "https://mcp.example.com" }],
  ["ACCESS_AUD", "vpc", { ACCESS_AUD: " " }],
  ["ACCESS_TEAM_DOMAIN", "vpc", { ACCESS_TEAM_DOMAIN: null }],
  ["team domain", "vpc", { ACCESS_TEAM_DOMAIN: "keys.example.net" }],
  ["RATE_LIMITER", "vpc", { RATE_LIMITER: null }],
  ["DEADLINE_MS", "vpc", { DEADLINE_MS: "soon" }],
  ["Exactly one of ORIGIN", "vpc", { ORIGIN: null }],
  ["Exactly one of ORIGIN", "vpc", { ORIGIN_HOSTNAME: "origin.example.com" }],
  ["ORIGIN_CLIENT_SECRET", "hostname", { ORIGIN_CLIENT_SECRET: null }],
  ["must differ", "hostname", { ORIGIN_HOSTNAME: "mcp.example.com" }],
  ["is not set", "vpc", readWorkerConfig().vars],
])("the Worker is closed, saying '%s', with %s and %o", async (complaint, upstream, vars) => {
  const gate = await startGate({ upstream: UPSTREAMS[upstream], vars });
  expect(await gate.send()).toMatchObject({
    status: 503,
    refusal: "misconfigured",
    body: expect.stringContaining(complaint),
  });
  expect([...gate.reached, ...gate.fetched]).toEqual([]);
});

test("wrangler.toml gives the Worker no URL that Access does not guard", () => {
  const config = parse(readFileSync(new URL("../../wrangler.toml", import.meta.url), "utf8"));
  expect(config).toMatchObject({ workers_dev: false, preview_urls: false });
  expect(config.routes ?? config.route).toBeUndefined();
});
