import { createHmac } from "node:crypto";
import { beforeAll, beforeEach, describe, expect, test } from "vitest";
import { startAccessTeam } from "../../infra/rehearsal/team.ts";
import { AUDIENCE, HOSTNAME, LAPTOP, OWNER, RESULT, startGate } from "./harness.ts";

let gate;
beforeAll(async () => {
  gate = await startGate();
});
beforeEach(() => {
  gate.reached.length = 0;
});

async function expectRefusal(request, status, refusal) {
  const response = await gate.send(request);
  expect(response).toMatchObject({ status, refusal, headers: { "cache-control": "no-store" } });
  expect(JSON.parse(response.body)).toEqual({
    jsonrpc: "2.0",
    id: null,
    error: { code: -32000, message: expect.any(String) },
  });
  expect(gate.reached).toEqual([]);
}

const encode = (part) => Buffer.from(JSON.stringify(part)).toString("base64url");
const decode = (part) => JSON.parse(Buffer.from(part, "base64url").toString());

describe("only the configured hostname and exactly /mcp with no query pass", () => {
  test("that URL passes", async () => {
    expect(await gate.send()).toMatchObject({ status: 200, body: RESULT, refusal: undefined });
  });

  test.each([
    ...["/", "/mcp/", "//mcp", "/MCP", "/%6dcp", "/mcpx", "/mcp%2f..%2fapi", "/mcp/../api"],
    ...["/api/birdclaw/status", "/mcp?x=1", "/mcp?", ":8443/mcp", ".example.net/mcp"],
  ])("%s is refused", (rest) =>
    expectRefusal({ url: `https://${HOSTNAME}${rest}` }, 404, "not_found"),
  );

  test.each([`http://${HOSTNAME}/mcp`, "https://birdgate.owner.workers.dev/mcp"])(
    "%s is refused, whatever a forwarding header says",
    (url) => expectRefusal({ url, headers: { "x-forwarded-host": HOSTNAME } }, 404, "not_found"),
  );
});

describe("the Access JWT", () => {
  test.each(["POST", "GET", "DELETE", "OPTIONS", "PUT"])("is needed for %s", (method) =>
    expectRefusal({ method, jwt: null }, 403, "jwt_missing"),
  );

  test("is not taken from a cookie or from the header that the origin reads", () => {
    const jwt = gate.team.issue(LAPTOP, AUDIENCE);
    const headers = { cookie: `CF_Authorization=${jwt}`, "x-birdgate-assertion": jwt };
    return expectRefusal({ jwt: null, headers }, 403, "jwt_missing");
  });

  test("may give its audience as a string", async () => {
    const jwt = gate.team.issue(LAPTOP, AUDIENCE, { aud: AUDIENCE });
    expect((await gate.send({ jwt })).status).toBe(200);
  });

  test.each([
    ["another audience", { aud: ["another"] }],
    ["no audience", { aud: undefined }],
    ["another issuer", { iss: "https://other.cloudflareaccess.com" }],
    ["an expiry in the past", { exp: 1 }],
    ["no expiry", { exp: undefined }],
    ["a start in the future", { nbf: 2 ** 40 }],
    ["no identity", { common_name: undefined }],
  ])("is refused with %s", (_, claims) =>
    expectRefusal({ jwt: gate.team.issue(LAPTOP, AUDIENCE, claims) }, 403, "jwt_invalid"),
  );

  test.each([
    ["is not a JWT", () => "not-a-jwt"],
    ["is unsigned", ([, claims]) => `${encode({ alg: "none" })}.${claims}.`],
    [
      "has altered claims",
      ([header, claims, signature]) =>
        `${header}.${encode({ ...decode(claims), exp: 2 ** 40 })}.${signature}`,
    ],
    [
      "is signed with HS256 and the public key",
      async ([header, claims]) => {
        const { keys } = await (await fetch(gate.team.keysUrl)).json();
        const signed = `${encode({ ...decode(header), alg: "HS256" })}.${claims}`;
        return `${signed}.${createHmac("sha256", keys[0].n).update(signed).digest("base64url")}`;
      },
    ],
  ])("is refused when it %s", async (_, spoil) => {
    const jwt = await spoil(gate.team.issue(LAPTOP, AUDIENCE).split("."));
    await expectRefusal({ jwt }, 403, "jwt_invalid");
  });

  test("is refused when another key signed it", async () => {
    const stranger = await startAccessTeam(gate.team.teamDomain);
    await stranger.close();
    await expectRefusal({ jwt: stranger.issue(LAPTOP, AUDIENCE) }, 403, "jwt_invalid");
  });
});

describe("the allowlists", () => {
  test.each([
    { kind: "service", clientId: "unlisted.access" },
    { kind: "service", clientId: "laptop" },
    { kind: "service", clientId: OWNER.email },
    { kind: "user", email: "stranger@example.com" },
    { kind: "user", email: `x${OWNER.email}` },
    { kind: "user", email: LAPTOP.clientId },
  ])("refuse %o", (as) => expectRefusal({ as }, 403, "not_allowed"));

  test("admit a listed address in any case", async () => {
    expect((await gate.send({ as: { ...OWNER, email: "Owner@Example.com" } })).status).toBe(200);
  });

  test("judge a JWT with common_name as a service token, whatever its e-mail", () => {
    const jwt = gate.team.issue(OWNER, AUDIENCE, { common_name: "unlisted.access" });
    return expectRefusal({ jwt }, 403, "not_allowed");
  });

  test("admit nobody when empty, each without closing the other", async () => {
    const noPeople = await startGate({ vars: { ALLOWED_EMAILS: null } });
    expect((await noPeople.send({ as: OWNER })).refusal).toBe("not_allowed");
    expect((await noPeople.send({ as: LAPTOP })).status).toBe(200);

    const noClients = await startGate({ vars: { ALLOWED_CLIENT_IDS: "" } });
    expect((await noClients.send({ as: LAPTOP })).refusal).toBe("not_allowed");
    expect((await noClients.send({ as: OWNER })).status).toBe(200);
  });
});

describe("the signing keys", () => {
  test("are fetched once, and again when they rotate", async () => {
    const { send, team, fetched } = await startGate();
    const jwts = [1, 2, 3].map((nonce) => team.issue(LAPTOP, AUDIENCE, { nonce }));
    for (const jwt of jwts.slice(1)) expect((await send({ jwt })).status).toBe(200);
    expect(fetched).toEqual([`${team.teamDomain}/cdn-cgi/access/certs`]);

    team.rotateKeys();
    await expect
      .poll(async () => (await send()).status, { timeout: 20_000, interval: 200 })
      .toBe(200);
    expect((await send({ jwt: jwts[0] })).status).toBe(200);
    expect(fetched).toHaveLength(2);
  });

  test("close the gate while they cannot be had, and no longer", async () => {
    const cold = await startGate();
    const { serveKeys } = cold;
    for (const [status, body] of [
      [500, ""],
      [302, ""],
      [200, "<html>"],
      [200, '{"keys":7}'],
    ]) {
      cold.serveKeys = (_, response) => response.writeHead(status, { location: "/" }).end(body);
      expect(await cold.send()).toMatchObject({ status: 503, refusal: "keys_unavailable" });
    }
    expect(cold.reached).toEqual([]);

    cold.serveKeys = serveKeys;
    expect((await cold.send()).status).toBe(200);
  });
});
