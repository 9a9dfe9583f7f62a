import { generateKeyPairSync } from "node:crypto";
import { decodeJwt, SignJWT } from "jose";
import { afterAll, expect, test } from "vitest";
import { accessIssuer, createAccessVerifier, parseAllowlist } from "../../contract/access.ts";
import { startAccessTeam } from "../../infra/rehearsal/team.ts";

const CLIENT = { kind: "service", clientId: "laptop.access" };
const team = await startAccessTeam("team.cloudflareaccess.com");
afterAll(team.close);

function verifier(now) {
  const fetchKeys = (_url, init) => fetch(team.keysUrl, init);
  return createAccessVerifier({
    teamDomain: team.teamDomain,
    audience: "aud",
    fetch: fetchKeys,
    now,
  });
}

test("a JWT that has passed is still refused from a minute after it expires", async () => {
  let now = 1_999_000;
  const verify = verifier(() => now);
  const jwt = team.issue(CLIENT, "aud", { exp: 2000 });
  expect(await verify(jwt)).toEqual({ ok: true, identity: CLIENT });
  now = 2_059_999;
  expect((await verify(jwt)).ok).toBe(true);
  now = 2_060_000;
  expect(await verify(jwt)).toMatchObject({ ok: false, reason: "invalid" });
});

test.each([
  [1, true],
  [60, true],
  [61, false],
])("a fresh login on a clock that is %i s slow passes: %s", async (seconds, ok) => {
  const jwt = team.issue({ kind: "user", email: "owner@example.com" }, "aud");
  const verify = verifier(() => (decodeJwt(jwt).nbf - seconds) * 1000);
  expect((await verify(jwt)).ok).toBe(ok);
});

test("a JWT that has passed does not vouch for its claims under another signature", async () => {
  const verify = verifier();
  const jwt = team.issue(CLIENT, "aud");
  const otherSignature = team.issue(CLIENT, "other").split(".")[2];
  expect((await verify(jwt)).ok).toBe(true);
  expect((await verify(jwt.replace(/[^.]+$/, otherSignature))).ok).toBe(false);
});

test("only RS256 passes, even when the published key would serve other algorithms", async () => {
  const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const verify = createAccessVerifier({
    teamDomain: team.teamDomain,
    audience: "aud",
    fetch: async () => Response.json({ keys: [publicKey.export({ format: "jwk" })] }),
  });
  const claims = decodeJwt(team.issue(CLIENT, "aud"));
  for (const alg of ["RS256", "RS512", "PS256"]) {
    const jwt = await new SignJWT(claims).setProtectedHeader({ alg }).sign(privateKey);
    expect((await verify(jwt)).ok, alg).toBe(alg === "RS256");
  }
});

test.each(["", null, 7])("a common_name of %j does not make a JWT a person's", async (name) => {
  const jwt = team.issue({ kind: "user", email: "owner@example.com" }, "aud", {
    common_name: name,
  });
  expect(await verifier()(jwt)).toEqual({ ok: false, reason: "invalid" });
});

test("an address that only Unicode would fold into a listed one stays different", async () => {
  const jwt = team.issue({ kind: "user", email: "\u212aim@Example.com" }, "aud");
  expect((await verifier()(jwt)).identity.email).toBe("\u212aim@example.com");
});

test("an allowlist has no case and no empty entry", () => {
  expect([...parseAllowlist(" A@x.com, ,b@x.com\nc@x.com,")]).toEqual([
    "a@x.com",
    "b@x.com",
    "c@x.com",
  ]);
  expect(parseAllowlist(undefined).size).toBe(0);
});

test("keys come only from a Cloudflare team domain, over HTTPS", () => {
  const issuer = "https://team.cloudflareaccess.com";
  expect(accessIssuer("team.cloudflareaccess.com")).toBe(issuer);
  expect(accessIssuer(" https://Team.cloudflareaccess.com/ ")).toBe(issuer);
  for (const domain of [
    "",
    "team",
    `${issuer}.example.net`,
    `${issuer}/x`,
    issuer.replace("s:", ":"),
  ]) {
    expect(() => accessIssuer(domain)).toThrow("yourteam.cloudflareaccess.com");
  }
});

test("an empty audience is an error, not a check that is skipped", () => {
  expect(() => createAccessVerifier({ teamDomain: team.teamDomain, audience: "" })).toThrow("AUD");
});
