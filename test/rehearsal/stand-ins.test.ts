import { request } from "node:http";
import { decodeJwt } from "jose";
import { afterAll, describe, expect, test } from "vitest";
import { startChain } from "../../infra/rehearsal/chain.ts";
import { startEdge } from "../../infra/rehearsal/edge.ts";
import { listen } from "../../infra/rehearsal/http.ts";
import { loadMiniflare } from "../../infra/rehearsal/miniflare.ts";
import { provokeRefusals } from "../../infra/rehearsal/refusals.ts";
import { startAccessTeam } from "../../infra/rehearsal/team.ts";
import { workerUpload } from "../../infra/worker-config.ts";

/** An origin with no guard at all, which answers with the headers that it got. */
const startEcho = () =>
  listen((incoming, response) =>
    response.setHeader("content-type", "application/json").end(JSON.stringify(incoming.headers)),
  );

describe("Access, with a second hostname behind the Worker", async () => {
  const hostname = "mcp.example.com";
  const client = { clientId: "client.access", clientSecret: "client-secret" };
  const inner = {
    hostname: "origin.example.com",
    clientId: "worker.access",
    clientSecret: "inner",
  };
  const innerPolicy = { audience: "inner", serviceTokens: [inner] };
  const users = [{ email: "owner@example.com", accessToken: "oauth:opaque" }];
  const team = await startAccessTeam("team.cloudflareaccess.com");
  const origin = await startEcho();
  const edge = await startEdge({
    team,
    hostname,
    originPort: origin.port,
    policy: () => ({ audience: "outer", serviceTokens: [client], users }),
    secondHostname: {
      hostname: inner.hostname,
      policy: () => innerPolicy,
      ingress: { path: "^/mcp$", httpHostHeader: hostname },
    },
    upload: workerUpload({
      hostname,
      teamDomain: team.teamDomain,
      audience: "outer",
      clientIds: [client.clientId],
      emails: [users[0].email],
      upstream: { kind: "hostname", ...inner },
    }),
  });
  afterAll(() => Promise.all([edge, origin, team].map((part) => part.close())));

  const token = {
    "cf-access-client-id": client.clientId,
    "cf-access-client-secret": client.clientSecret,
  };
  const post = (headers) => fetch(edge.url, { method: "POST", headers, body: "{}" });

  test("the client's JWT survives the second application, which overwrites its own", async () => {
    const seen = await (await post({ ...token, "cf-access-jwt-assertion": "forged" })).json();
    expect(seen.host).toBe(hostname);
    expect(decodeJwt(seen["x-birdgate-assertion"])).toMatchObject({
      aud: ["outer"],
      common_name: client.clientId,
    });
    expect(decodeJwt(seen["cf-access-jwt-assertion"]).common_name).toBe(inner.clientId);
  });

  test("an OAuth token becomes a person's JWT, and goes no further", async () => {
    const seen = await (await post({ authorization: "Bearer oauth:opaque" })).json();
    expect(decodeJwt(seen["x-birdgate-assertion"]).email).toBe(users[0].email);
    expect(seen.authorization).toBeUndefined();
  });

  test.each([
    {},
    { "cf-access-client-id": client.clientId },
    { ...token, "cf-access-client-secret": "wrong" },
    { ...token, "cf-access-client-id": "other.access" },
    { authorization: "Bearer oauth:wrong" },
  ])("%o is refused", async (headers) => {
    expect((await post(headers)).status).toBe(401);
  });

  test("a name that only resolves to loopback is refused", async () => {
    const headers = { ...token, host: "rebound.example.net" };
    const response = await new Promise((resolve) => request(edge.url, { headers }, resolve).end());
    expect(response.resume().statusCode).toBe(403);
  });

  test("once the Worker's own token is revoked, the client is told to check it", async () => {
    innerPolicy.serviceTokens = [];
    const response = await post(token);
    expect(response.status).toBe(502);
    expect((await response.json()).error.message).toContain("the Worker's own service token");
  });
});

test("the demo fails when a layer lets its bad request through", async ({ onTestFinished }) => {
  const chain = await startChain({ startOrigin: startEcho });
  onTestFinished(chain.close);
  await expect(provokeRefusals(chain)).rejects.toThrow(/^Origin should have refused .* HTTP 200/);
});

test("on a Node too old for miniflare, the error says what to get and how", async () => {
  for (const version of ["20.20.2", "22.18.0"]) {
    await expect(loadMiniflare(version)).rejects.toThrow(
      /needs Node 22\.19.*npm install "miniflare@/s,
    );
  }
  expect(await loadMiniflare("22.19.0")).toHaveProperty("Miniflare");
});
