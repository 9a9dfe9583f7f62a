import { beforeEach, expect, test, vi } from "vitest";
import plugin, { BirdclawCliError } from "../../plugin/index.ts";
import { isolateEnvironment, scriptedRuntime } from "./stand-ins.ts";

isolateEnvironment();
beforeEach(() => {
  vi.stubEnv("SERVER_HOST", "127.0.0.1");
});

const DATA_ROUTES = ["tweets", "inbox", "sync", "digest"].map((name) => `/api/birdclaw/${name}`);
const STATUS = "/api/birdclaw/status";

async function call({ runtime }, path, { headers, ...request } = {}) {
  await plugin.init({}, runtime);
  const answer = { headers: {} };
  const response = {
    setHeader: (name, value) => Object.assign(answer.headers, { [name]: value }),
    status(status) {
      const send = (body) => Object.assign(answer, { status, body });
      return { json: send, send };
    },
  };
  const { handler } = runtime.routes.find((route) => route.path === path);
  await handler(
    { path, headers: { host: "localhost:3000", ...headers }, ...request },
    response,
    runtime,
  );
  return answer;
}

test("a query's first values reach the CLI, and the answer is not cached", async () => {
  const world = scriptedRuntime();
  const query = { q: ["-a", "b"], liked: "1", limit: { nested: "1" } };
  expect(await call(world, DATA_ROUTES[0], { query })).toMatchObject({
    status: 200,
    body: { tweets: [] },
    headers: { "cache-control": "no-store" },
  });
  expect(world.commands()).toEqual([
    "search tweets --resource home --liked --limit 20 --json -- -a",
  ]);
});

test("a bad parameter is a 400, and a CLI failure a 502", async () => {
  const world = scriptedRuntime({
    answers: { sync: new BirdclawCliError("failed", "signed out") },
  });
  const sync = (collection) => call(world, "/api/birdclaw/sync", { body: { collection } });
  expect((await sync("everything")).status).toBe(400);
  expect(await sync("likes")).toMatchObject({ status: 502, body: { error: "signed out" } });
});

test.for([
  ["service", { getService: () => null }],
  ["binary", { answers: { "--version": new BirdclawCliError("not-installed", "gone") } }],
])("with no %s, status says so and the others are 503", async ([, options]) => {
  const world = scriptedRuntime(options);
  expect(await call(world, STATUS)).toMatchObject({
    status: 200,
    body: { status: { installed: false } },
  });
  for (const path of DATA_ROUTES) {
    expect(await call(world, path)).toMatchObject({ status: 503, body: { installed: false } });
  }
});

const keyed = { ELIZA_SERVER_AUTH_TOKEN: "key", SERVER_HOST: "0.0.0.0" };

test.for([
  ["the default bind with no key", 403, { SERVER_HOST: undefined }, {}],
  ["an open 2.x bind with no key", 403, { ELIZA_API_BIND: "0.0.0.0" }, {}],
  ["another origin", 403, {}, { origin: "https://site.example" }],
  ["another port", 403, {}, { origin: "http://localhost:8080" }],
  ["an opaque origin", 403, {}, { origin: "null" }],
  ["a cross-site load with no Origin", 403, {}, { "sec-fetch-site": "cross-site" }],
  ["a sibling site", 403, {}, { "sec-fetch-site": "same-site" }],
  [
    "a rebound name",
    403,
    {},
    { host: "localhost.example:3000", origin: "http://localhost.example:3000" },
  ],
  ["no Host", 403, {}, { host: undefined }],
  ["a proxy with no key", 403, {}, { "x-forwarded-for": "192.0.2.1" }],
  ["a missing key", 401, keyed, {}],
  ["a wrong key", 401, keyed, { "x-api-key": "keys" }],
  [
    "another origin that has the key",
    403,
    keyed,
    { "x-api-key": "key", origin: "https://site.example" },
  ],
])("%s gets %i from all five", async ([, status, env, headers]) => {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  const world = scriptedRuntime();
  for (const path of [STATUS, ...DATA_ROUTES]) {
    expect((await call(world, path, { headers })).status).toBe(status);
  }
  expect(world.exec).not.toHaveBeenCalled();
});

test.for([
  ["the tab", {}, { origin: "http://localhost:3000", "sec-fetch-site": "same-origin" }],
  ["IPv6 loopback", { SERVER_HOST: "::1" }, { host: "[::1]:3000" }],
  [
    "a remote caller with the key",
    keyed,
    { host: "agent.example", origin: "https://agent.example", "x-api-key": "key" },
  ],
  ["a 2.x bearer", { ELIZA_API_TOKEN: "key" }, { authorization: "Bearer key" }],
])("%s is let in", async ([, env, headers]) => {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  expect((await call(scriptedRuntime(), "/api/birdclaw/inbox", { headers })).status).toBe(200);
});

test("a route that was matched under another path is a 404", async () => {
  const path = "/api/agents/1/plugins/api/birdclaw/status";
  expect((await call(scriptedRuntime(), STATUS, { path })).status).toBe(404);
});

test("the page is served with its policy, and runs no CLI", async () => {
  const world = scriptedRuntime();
  const { status, body, headers } = await call(world, "/birdclaw/panel");
  expect(status).toBe(200);
  expect(body).toContain('data-host="eliza"');
  expect(headers["content-security-policy"]).toContain("frame-ancestors 'self'");
  expect(world.exec).not.toHaveBeenCalled();
});
