import { describe, expect, onTestFinished, test } from "vitest";
import { ACCESS_JWT_HEADER } from "../../contract/access.ts";
import { ASSERTION_HEADER, ORIGIN_REFUSAL_HEADER, refusal } from "../../contract/mcp.ts";
import { startEdge } from "../../infra/rehearsal/edge.ts";
import { HOSTNAME } from "../support/cloudflare/deployed.ts";
import { accessPolicy } from "../support/cloudflare/loop.ts";
import { unusedPort } from "../support/port.ts";
import { savedClient } from "../support/saved-deployment.ts";
import { loopbackFetch } from "./loopback-fetch.ts";
import { page, said, statuses, useWorld } from "./world.ts";

const world = useWorld();

const hasToken = ({ headers }) => headers.has("cf-access-client-id");
const pathOf = ({ url }) => new URL(url).pathname;
const served = () => Response.json({ jsonrpc: "2.0", id: 1, result: {} });
const jwtOf = (identity) => world.team.issue(identity, world.deployment.audience);

/** Sends the request to one of the inner layers, as a wrongly configured Cloudflare would. */
function sendTo(layerUrl, request, init, extra = {}) {
  const headers = { ...Object.fromEntries(request.headers), ...extra };
  return loopbackFetch({ [HOSTNAME]: layerUrl })(request.url, { ...init, headers });
}

describe("what must be refused", () => {
  test.each([
    [401, {}],
    [403, {}],
    [302, { location: "https://example-team.cloudflareaccess.com/cdn-cgi/access/login/mcp" }],
  ])("Access may refuse with %d", async (status, headers) => {
    const intercept = (request) => !hasToken(request) && page(status, "", headers);
    expect((await world.doctor({ intercept })).ok).toBe(true);
  });

  test.each([
    ["no-credentials", () => true],
    ["bearer-alone", (request) => !hasToken(request) && request.headers.has("authorization")],
    ["token-alone", (request) => hasToken(request) && !request.headers.has("authorization")],
    ["other-paths", (request) => hasToken(request) && pathOf(request) === "/api/birdclaw/status"],
    ["other-paths", (request) => hasToken(request) && pathOf(request) === "/mcp/v1"],
  ])("%s fails when it is served", async (check, isOpen) => {
    const report = await world.doctor({ intercept: (request) => isOpen(request) && served() });
    expect(report.firstBroken.check).toBe(check);
    expect(said(report, check)).toMatch(/WAS SERVED.*Stop `birdgate up` now/);
  });

  test.each([
    ["Access is bypassed", () => true],
    ["Access covers only /mcp", (request) => pathOf(request) !== "/mcp"],
  ])("%s, though the Worker still refuses", async (_, skipsAccess) => {
    const intercept = (request, init) =>
      skipsAccess(request) && sendTo(world.edge.workerUrl, request, init);
    expect(said(await world.doctor({ intercept }), "no-credentials")).toMatch(
      /^access: .*got past Access.*Bypass policy/,
    );
  });

  test("no credential goes to a hostname on which Access does not answer", async () => {
    const sent = [];
    const intercept = ({ headers }) => {
      sent.push(...headers.keys());
      return page(301, "", { location: "https://elsewhere.example/" });
    };
    const report = await world.doctor({ intercept });
    expect(report.firstBroken).toMatchObject({ layer: "hostname", check: "no-credentials" });
    expect(sent.join()).not.toMatch(/authorization|cf-access/);
  });
});

describe("before Access", () => {
  const failing = (code) => () => {
    throw new TypeError("fetch failed", { cause: Object.assign(new Error(code), { code }) });
  };

  test.each([
    ["no DNS record", failing("ENOTFOUND"), /^hostname: .*does not resolve/],
    [
      "no certificate yet",
      failing("ERR_SSL_SSLV3_ALERT_HANDSHAKE_FAILURE"),
      /^hostname: .*certificate/,
    ],
    ["no network", failing("ENETUNREACH"), /^hostname: .*ENETUNREACH/],
    [
      "a WAF challenge",
      () => page(403, "", { "cf-mitigated": "challenge" }),
      /^bots: .*browser challenge/,
    ],
    ["a WAF block", () => page(403, "Sorry, you have been blocked"), /^bots: .*security rule/],
    ["the free plan's daily limit", () => page(429, "error code: 1027"), /^worker: .*00:00 UTC/],
  ])("%s is not taken for a refusal by Access", async (_, intercept, expected) => {
    expect(said(await world.doctor({ intercept }), "no-credentials")).toMatch(expected);
  });

  test("AI Crawl Control blocks Claude-User, which the bot settings do not show", async () => {
    const intercept = ({ headers }) =>
      headers.get("user-agent").includes("Claude-User") && page(403);
    const report = await world.doctor({ intercept });
    expect(statuses(report)).toMatchObject({ "bot-settings": "pass", "tool-call": "pass" });
    // With OAuth off, no hosted client can log in anyway.
    expect([report.ok, statuses(report)["ai-agents"]]).toEqual([true, "warn"]);
    expect(said(report, "ai-agents")).toMatch(/^bots: .*name Claude-User, .*AI Crawl Control/);
  });
});

describe("a tool call that fails is traced to its layer", () => {
  const toolCall = async (options) => said(await world.doctor(options), "tool-call");

  test("Access refuses one client's token, which clients show as OAuth or a JSON error", async () => {
    const rootDir = world.homeWith({
      clients: [...world.deployment.clients, savedClient("laptop")],
    });
    const report = await world.doctor({ rootDir, env: {} });
    const calls = report.checks.filter(({ check }) => check === "tool-call");
    expect(calls.map(({ status }) => status)).toEqual(["pass", "fail"]);
    expect(said(report, "tool-call")).toMatch(
      /^access: Client "laptop".*OAuth login.*JSON error.*client rotate/,
    );
  });

  test("checks that got no further than Access prove nothing, and say so", async () => {
    const report = await world.doctor({ intercept: () => page(403) });
    expect(statuses(report)).toMatchObject({
      "token-alone": "skip",
      "other-paths": "skip",
      "tool-call": "fail",
      "no-stream": "skip",
      "ai-agents": "skip",
    });
  });

  test("Access answers a service token with its HTML login page", async () => {
    const intercept = () =>
      page(302, "", { location: "https://team.example/cdn-cgi/access/login/x" });
    expect(await toolCall({ intercept })).toMatch(
      /^access: .*login page.*content type.*Service Auth/,
    );
  });

  test("the Worker does not list the token, whose JWT has no e-mail or subject", async () => {
    const jwt = { [ACCESS_JWT_HEADER]: jwtOf({ kind: "service", clientId: "unlisted.access" }) };
    const intercept = (request, init) =>
      hasToken(request) && sendTo(world.edge.workerUrl, request, init, jwt);
    expect(await toolCall({ intercept })).toMatch(/^worker: .*403.*birdgate deploy/);
  });

  test("the tunnel leads nowhere", async () => {
    const dead = await startEdge({
      team: world.team,
      hostname: HOSTNAME,
      policy: () => accessPolicy(world.state, HOSTNAME),
      upload: world.state.workers[0],
      originPort: await unusedPort(),
    });
    onTestFinished(dead.close);
    const fetch = loopbackFetch({ ...world.hosts, [HOSTNAME]: dead.url });
    expect(await toolCall({ fetch })).toMatch(/^tunnel: .*502.*birdgate up.*UDP/);
  });

  test("the origin holds an older bearer", async () => {
    const rootDir = world.homeWith({ bearer: "n".repeat(43) });
    expect(await toolCall({ rootDir })).toMatch(/^origin: .*401.*another bearer/);
  });

  test.each([
    [
      "a Host that trips its rebinding check",
      () => jwtOf({ kind: "service", clientId: "a.access" }),
      /DNS rebinding/,
    ],
    ["a JWT that it cannot accept", () => "not-a-jwt", /this machine's clock/],
  ])("the origin gets %s", async (_, jwt, expected) => {
    const originUrl = `http://127.0.0.1:${world.deployment.port}`;
    const intercept = (request, init) =>
      hasToken(request) && sendTo(originUrl, request, init, { [ASSERTION_HEADER]: jwt() });
    const report = await world.doctor({ intercept });
    expect(said(report, "tool-call")).toMatch(expected);
    expect(said(report, "other-paths")).toContain("something other than the Worker");
  });

  test("the origin's reason code decides, and not its wording", async () => {
    const headers = { [ORIGIN_REFUSAL_HEADER]: "peer" };
    const intercept = (request) =>
      hasToken(request) && refusal(403, "Access: the Host header.", { headers });
    expect(await toolCall({ intercept })).toContain("bridged container");
  });

  test("the hostname serves another account than the pinned one", async () => {
    const rootDir = world.homeWith({ account: { id: "acct_2", handle: null } });
    expect(await toolCall({ rootDir })).toMatch(
      /^origin: The hostname serves acct_1001, not acct_2/,
    );
  });
});

test("an event stream on GET, which a tunnel would buffer, fails and is not waited for", async () => {
  const endless = () => page(200, new ReadableStream(), { "content-type": "text/event-stream" });
  const intercept = (request) =>
    request.method === "GET" && request.url.endsWith("/mcp") && endless();
  expect((await world.doctor({ intercept })).firstBroken).toMatchObject({
    check: "no-stream",
    layer: "tunnel",
  });
});
