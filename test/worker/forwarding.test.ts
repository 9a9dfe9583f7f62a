import { beforeAll, beforeEach, describe, expect, test } from "vitest";
import {
  AUDIENCE,
  answerWith,
  HOSTNAME,
  LAPTOP,
  OWNER,
  RESULT,
  startGate,
  UPSTREAMS,
} from "./harness.ts";

const ERROR = '{"jsonrpc":"2.0","error":{"code":-32000,"message":"No."},"id":null}';

const MCP_HEADERS = {
  accept: "application/json, text/event-stream",
  authorization: "Bearer the-origins-token",
  "content-type": "application/json",
  "mcp-protocol-version": "2026-07-28",
  "mcp-method": "tools/call",
  "mcp-name": "=?base64?c2VhcmNo?=",
  "mcp-param-region": "north",
  origin: `https://${HOSTNAME}`,
  "sec-fetch-site": "same-origin",
};

function expectGatewayError(response, status, refusal) {
  expect(response).toMatchObject({ status, refusal });
  expect(JSON.parse(response.body)).toEqual({
    jsonrpc: "2.0",
    id: null,
    error: { code: -32603, message: expect.stringContaining("Check that `birdgate up`") },
  });
}

describe.each(Object.values(UPSTREAMS))("by way of $kind", (upstream) => {
  let gate;
  beforeAll(async () => {
    gate = await startGate({ upstream });
  });
  beforeEach(() => {
    gate.reached.length = 0;
    gate.answer = answerWith(200, RESULT);
  });

  test("the origin gets the body, the headers that MCP needs and the verified JWT", async () => {
    const jwt = gate.team.issue(LAPTOP, AUDIENCE);
    const body = Buffer.from([0xef, 0xbb, 0xbf, 0xff, 0x00, 0x7b]);
    await gate.send({ jwt, body, headers: { ...MCP_HEADERS, "x-birdgate-assertion": "forged" } });
    expect(gate.reached).toMatchObject([{ method: "POST", url: "/mcp", body }]);
    expect(gate.reached[0].headers).toMatchObject({
      ...MCP_HEADERS,
      host: upstream.hostname ?? HOSTNAME,
      "x-birdgate-assertion": jwt,
    });
  });

  test("no other header of the client's gets there", async () => {
    const names = ["cookie", "x-birdclaw-token", "x-forwarded-host", "x-forwarded-for", "referer"];
    names.push("cf-access-client-id", "cf-access-client-secret", "user-agent", "mcp-session-id");
    await gate.send({ headers: Object.fromEntries(names.map((name) => [name, "canary"])) });
    const { headers } = gate.reached[0];
    expect(JSON.stringify(headers)).not.toContain("canary");
    expect(headers["cf-access-jwt-assertion"]).toBeUndefined();
    expect(headers["cf-access-client-id"]).toBe(upstream.clientId);
    expect(headers["cf-access-client-secret"]).toBe(upstream.clientSecret);
  });

  test("an OAuth client's Authorization header is dropped", async () => {
    await gate.send({ as: OWNER, headers: { authorization: "Bearer oauth:opaque" } });
    expect(gate.reached[0].headers.authorization).toBeUndefined();
  });

  test("the bearer is never kept for a later request", async () => {
    await gate.send({ headers: MCP_HEADERS });
    await gate.send();
    expect(gate.reached[1].headers.authorization).toBeUndefined();
  });

  test.each(["GET", "HEAD", "DELETE", "OPTIONS"])(
    "%s is the origin's to refuse",
    async (method) => {
      gate.answer = answerWith(405, ERROR, { allow: "POST" });
      expect(await gate.send({ method })).toMatchObject({
        status: 405,
        headers: { allow: "POST" },
      });
      expect(gate.reached).toMatchObject([{ method }]);
    },
  );

  test.each([
    [202, ""],
    [204, ""],
    ...[400, 401, 403, 404, 413, 429, 500, 503, 504].map((status) => [status, ERROR]),
  ])("the origin's %i passes through with its body", async (status, body) => {
    gate.answer = answerWith(status, body);
    expect(await gate.send()).toMatchObject({ status, body, refusal: undefined });
  });

  test("a result of several megabytes arrives whole", async () => {
    const body = JSON.stringify({ text: "鳥".repeat(1_500_000) });
    gate.answer = answerWith(200, body);
    expect((await gate.send()).body === body).toBe(true);
  });

  test("an answer keeps the headers that a client needs, and is never cached", async () => {
    const kept = { "www-authenticate": 'Bearer realm="x"', "retry-after": "3" };
    gate.answer = answerWith(429, ERROR, {
      ...kept,
      "cache-control": "public",
      "set-cookie": "CF_Authorization=canary",
      "x-birdgate-refusal": "canary",
    });
    const { headers } = await gate.send();
    expect(headers).toMatchObject({
      ...kept,
      "content-type": "application/json",
      "cache-control": "no-store",
      "x-content-type-options": "nosniff",
    });
    expect(JSON.stringify(headers)).not.toContain("canary");
  });

  test.each([301, 302, 307, 308])("a %i is neither followed nor passed on", async (status) => {
    gate.answer = answerWith(status, "", { location: "/elsewhere" });
    const response = await gate.send();
    expectGatewayError(response, 502, "origin_unreachable");
    expect(response.headers.location).toBeUndefined();
    expect(gate.reached).toHaveLength(1);
  });

  test("an answer that breaks off is a 502, not half a result", async () => {
    gate.answer = (response) =>
      response.writeHead(200, { "content-length": 99 }).write("{", () => response.destroy());
    expectGatewayError(await gate.send(), 502, "origin_unreachable");
  });

  test("an origin that stays silent, or stalls halfway, is a 504", async () => {
    const impatient = await startGate({ upstream, vars: { DEADLINE_MS: "500" } });
    for (const answer of [() => {}, (response) => response.writeHead(200).write("{")]) {
      impatient.answer = answer;
      expectGatewayError(await impatient.send(), 504, "origin_timeout");
    }
  });

  test("a dead tunnel is a 502, whose cause is logged without the request", async () => {
    await gate.stopOrigin();
    gate.logs.length = 0;
    const jwt = gate.team.issue(LAPTOP, AUDIENCE);
    const response = await gate.send({ jwt, body: "canary", headers: { authorization: "canary" } });
    expectGatewayError(response, 502, "origin_unreachable");
    await expect.poll(() => gate.logs.join(), { timeout: 20_000 }).toContain("origin_unreachable");
    expect(gate.logs.join()).not.toMatch(/canary|eyJ/);
  });
});

test("on a second hostname, Cloudflare's error pages become errors that a client can show", async () => {
  const gate = await startGate({ upstream: UPSTREAMS.hostname });
  for (const [page, body, status, refusal] of [
    [530, "error code: 1033", 502, "origin_unreachable"],
    [403, "<html>Forbidden</html>", 502, "origin_unreachable"],
    [401, '{"message":"Unauthorized"}', 502, "origin_unreachable"],
    [404, "", 502, "origin_unreachable"],
    [524, "error code: 524", 504, "origin_timeout"],
  ]) {
    gate.answer = answerWith(page, body);
    expectGatewayError(await gate.send(), status, refusal);
  }
});
