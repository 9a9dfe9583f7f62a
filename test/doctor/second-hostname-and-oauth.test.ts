import { describe, expect, test } from "vitest";
import { originHostname } from "../../infra/resources/names.ts";
import { HOSTNAME } from "../support/cloudflare/deployed.ts";
import { page, said, statuses, useWorld } from "./world.ts";

const world = useWorld({ upstream: "hostname", oauthEmails: ["owner@example.com"] });

const RESOURCE_PATH = "/.well-known/cloudflare-access-protected-resource/mcp";

/** What the Access stand-in does not play: OAuth discovery, and the second hostname's front. */
function doctor({ challenge, resource, server, front, second = () => page(401) } = {}) {
  const team = `https://${world.state.teamDomain}`;
  function intercept(request) {
    const { hostname, pathname } = new URL(request.url);
    if (front?.(request)) return front(request);
    if (hostname === originHostname(world.deployment)) return second(request);
    if (pathname === RESOURCE_PATH) {
      const metadata = { resource: `https://${HOSTNAME}/mcp`, authorization_servers: [team] };
      return resource instanceof Response ? resource : Response.json({ ...metadata, ...resource });
    }
    if (request.url === `${team}/.well-known/oauth-authorization-server`) {
      return Response.json({
        registration_endpoint: `${team}/register`,
        code_challenge_methods_supported: ["S256"],
        ...server,
      });
    }
    if (hostname !== HOSTNAME) strayed.push(hostname);
    const header = challenge ?? `Bearer resource_metadata="https://${HOSTNAME}${RESOURCE_PATH}"`;
    return (
      !request.headers.has("cf-access-client-id") && page(401, "", { "www-authenticate": header })
    );
  }
  const strayed = [];
  return world.doctor({ intercept }).then((report) => ({ ...report, strayed }));
}

test("a sound deployment passes every check", async () => {
  const report = await doctor();
  expect(report.checks.filter(({ status }) => status !== "pass")).toEqual([]);
  expect(statuses(report)).toMatchObject({ "second-hostname": "pass", oauth: "pass" });
});

describe("the second hostname", () => {
  test("has its DNS record but no ingress rule", async () => {
    world.state.tunnels[0].config.ingress.shift();
    expect(said(await doctor(), "drift")).toMatch(
      /tunnel configuration .*ingress rules.*birdgate deploy/,
    );
  });

  test("refuses the Worker's own token", async () => {
    const { tokenId } = world.deployment.workerToken;
    world.state.serviceTokens.find(({ id }) => id === tokenId).enabled = false;
    expect(said(await doctor(), "tool-call")).toMatch(
      /^tunnel: .*ingress rule, or refuses the Worker's token/,
    );
  });

  test("admits a client's token, which would skip the Worker", async () => {
    const second = ({ headers }) =>
      headers.has("cf-access-client-id")
        ? Response.json({ jsonrpc: "2.0" }, { status: 401 })
        : page(401);
    expect(said(await doctor({ second }), "second-hostname")).toMatch(
      /a client's token got past Access/,
    );
  });
});

describe("OAuth", () => {
  test.each([
    ["no challenge", { challenge: "" }, /no OAuth challenge/],
    ["HTML where discovery wants JSON", { resource: page(401) }, /not JSON/],
    [
      "a `resource` that is not ours",
      { resource: { resource: "https://other.example" } },
      /another `resource`/,
    ],
    ["no client registration", { server: { registration_endpoint: undefined } }, /cannot register/],
    ["no PKCE", { server: { code_challenge_methods_supported: [] } }, /PKCE/],
  ])("%s fails, with advice about a stale registration", async (_, answers, expected) => {
    const report = await doctor(answers);
    expect(report.firstBroken.layer).toBe("oauth");
    expect(said(report, "oauth")).toMatch(expected);
    expect(report.firstBroken.fix).toContain("old registration");
  });

  test.each([
    [{ challenge: 'Bearer resource_metadata="https://other.example/x"' }],
    [{ resource: { authorization_servers: ["https://other.example"] } }],
  ])("discovery is not followed to another host: %j", async (answers) => {
    const report = await doctor(answers);
    expect([statuses(report).oauth, report.strayed]).toEqual(["fail", []]);
  });

  test("redirect URIs that are not allowlisted, so that login works and no tools appear", async () => {
    const app = world.state.apps.find(({ domain }) => domain === HOSTNAME);
    app.oauth_configuration.dynamic_client_registration.allowed_uris = [];
    expect(said(await doctor(), "drift")).toContain("redirect URIs");
  });

  test.each(["ai_bots_protection", "ai_user"])(
    "%s on block is a failure, since it stops the hosted clients",
    async (setting) => {
      world.state.botManagement[setting] = "block";
      expect((await doctor()).firstBroken).toMatchObject({ layer: "bots", check: "bot-settings" });
    },
  );

  test("so is a block of Claude-User", async () => {
    const front = ({ headers }) => headers.get("user-agent").includes("Claude-User") && page(403);
    expect((await doctor({ front })).firstBroken).toMatchObject({ check: "ai-agents" });
  });

  test("Access takes the bearer of a service-token client for an OAuth token", async () => {
    const front = ({ headers }) => headers.has("authorization") && page(401);
    const report = await doctor({ front });
    expect(report.firstBroken).toMatchObject({ layer: "oauth", check: "tool-call" });
    expect(report.firstBroken.fix).toContain("--no-oauth");
  });
});
