import { afterAll, describe, expect, test } from "vitest";
import { startAccessTeam } from "../../infra/rehearsal/team.ts";
import { homeWith, startMcp } from "./origin.ts";

const TEAM_DOMAIN = "example.cloudflareaccess.com";
const AUD = "an-invented-tag";

const team = await startAccessTeam(TEAM_DOMAIN);
const impostor = await startAccessTeam(TEAM_DOMAIN);
afterAll(() => Promise.all([team.close(), impostor.close()]));

const ACCESS = {
  BIRDCLAW_ACCESS_TEAM_DOMAIN: TEAM_DOMAIN,
  BIRDCLAW_ACCESS_AUD: AUD,
  BIRDCLAW_ACCESS_KEYS_URL: team.keysUrl,
};
const OAUTH = { ...ACCESS, BIRDCLAW_ACCESS_OAUTH_EMAILS: "Me@example.com, partner@example.com" };

const home = await homeWith();
const tokensOnly = await startMcp(home, ACCESS);
const withOAuth = await startMcp(home, OAUTH);

const LAPTOP = { kind: "service", clientId: "0123456789abcdef.access" };
const SERVER = { kind: "service", clientId: "fedcba9876543210.access" };
const ME = { kind: "user", email: "me@example.com" };

const as = (identity, claims) => ({ "x-birdgate-assertion": team.issue(identity, AUD, claims) });
const NO_BEARER = { authorization: undefined };

const unsigned = (jwt) => `${btoa('{"alg":"none"}').replaceAll("=", "")}.${jwt.split(".")[1]}.`;
const forgeries = (identity) => [
  ["not a JWT", "nonsense"],
  ["unsigned", unsigned(team.issue(identity, AUD))],
  ["signed by another key", impostor.issue(identity, AUD)],
  ["from another issuer", team.issue(identity, AUD, { iss: "https://b.cloudflareaccess.com" })],
  ["for another audience", team.issue(identity, "another-tag")],
  ["expired", team.issue(identity, AUD, { exp: Math.floor(Date.now() / 1000) - 61 })],
  ["without an expiry", team.issue(identity, AUD, { exp: undefined })],
];

describe.each([
  ["off", tokensOnly],
  ["on", withOAuth],
])("a service token, with OAuth %s,", (_, origin) => {
  test("passes with its JWT and the bearer, and with neither alone", async () => {
    expect(await origin.status({ headers: as(LAPTOP) })).toBe(200);
    expect(await origin.status({ headers: { ...as(LAPTOP), ...NO_BEARER } })).toBe(401);
    expect(await origin.status()).toBe(403);
    expect(await origin.status({ headers: NO_BEARER })).toBe(401);
  });

  test("needs the bearer even if its JWT also names a listed address", async () => {
    const headers = { ...as(LAPTOP, { email: ME.email }), ...NO_BEARER };
    expect(await origin.status({ headers })).toBe(401);
  });

  test("is not read from Cloudflare's header, which a second application overwrites", async () => {
    const headers = { "cf-access-jwt-assertion": team.issue(LAPTOP, AUD) };
    expect(await origin.status({ headers })).toBe(403);
  });

  test.each(forgeries(LAPTOP))("is refused when its JWT is %s", async (_, jwt) => {
    expect(await origin.status({ headers: { "x-birdgate-assertion": jwt } })).toBe(403);
  });
});

describe("OAuth", () => {
  test("lets a listed address in without the bearer", async () => {
    expect(await withOAuth.status({ headers: { ...as(ME), ...NO_BEARER } })).toBe(200);
  });

  test("is off without an allowlist", async () => {
    expect(await tokensOnly.status({ headers: { ...as(ME), ...NO_BEARER } })).toBe(401);
    expect(await tokensOnly.status({ headers: as(ME) })).toBe(403);
  });

  test("is off without Access, whatever JWT is sent", async () => {
    const plain = await startMcp(home);
    expect(await plain.status({ headers: { ...as(ME), ...NO_BEARER } })).toBe(401);
  });

  test.each(["stranger@example.com", "me@example.com.example.org", "xme@example.com"])(
    "refuses %s, even with the bearer",
    async (email) => {
      const headers = as({ kind: "user", email });
      expect(await withOAuth.status({ headers: { ...headers, ...NO_BEARER } })).toBe(403);
      expect(await withOAuth.status({ headers })).toBe(403);
    },
  );

  test.each(forgeries(ME))("refuses a listed address whose JWT is %s", async (_, jwt) => {
    const headers = { "x-birdgate-assertion": jwt, ...NO_BEARER };
    expect(await withOAuth.status({ headers })).toBe(403);
  });

  test("does not excuse a wrong bearer, host or origin", async () => {
    const status = (extra) => withOAuth.status({ headers: { ...as(ME), ...NO_BEARER, ...extra } });
    expect(await status({ authorization: "Bearer wrong" })).toBe(401);
    expect(await status({ host: "localhost" })).toBe(403);
    expect(await status({ origin: "https://example.org" })).toBe(403);
  });
});

test("the rate counts for each verified identity, not for each JWT", async () => {
  const rate = { BIRDCLAW_MCP_RATE_BURST: "1", BIRDCLAW_MCP_RATE_PER_SECOND: "0.0001" };
  const origin = await startMcp(home, { ...OAUTH, ...rate });
  for (const identity of [LAPTOP, SERVER, ME]) {
    expect(await origin.status({ headers: as(identity, { nonce: 1 }) })).toBe(200);
    expect(await origin.status({ headers: as(identity, { nonce: 2 }) })).toBe(429);
  }
});

test("concurrency counts for each verified identity", async () => {
  const headers = as(LAPTOP);
  // The verdict is remembered from here on, so each upload below has its slot once it is open.
  await tokensOnly.send({ headers });
  const held = await Promise.all([1, 2, 3, 4].map(() => tokensOnly.stall(headers)));
  expect(await tokensOnly.status({ headers })).toBe(429);
  expect(await tokensOnly.status({ headers: as(SERVER) })).toBe(200);
  for (const { finish } of held) expect((await finish()).status).toBe(200);
});

test("the origin is closed while it cannot get the keys, and says so", async () => {
  const origin = await startMcp(home, { ...ACCESS, BIRDCLAW_ACCESS_KEYS_URL: `${team.keysUrl}/x` });
  const { status, json } = await origin.send({ headers: as(LAPTOP) });
  expect(status).toBe(503);
  expect(json.error.message).toMatch(/signing keys/);
});

test("the log tells clients apart without holding a JWT or a whole Client ID", async () => {
  await tokensOnly.send({ headers: as(LAPTOP) });
  expect(JSON.parse(tokensOnly.logs.at(-1)).client).toBe("01234567");
  expect(tokensOnly.logs.join()).not.toMatch(/eyJ|\.access/);
});
