/** A stand-in for a Cloudflare Access team: it signs JWTs and serves its public keys. */
import { generateKeyPairSync, randomBytes, randomUUID, sign } from "node:crypto";
import { ACCESS_KEYS_PATH, type AccessIdentity, accessIssuer } from "../../contract/access.ts";
import { listen, sendText } from "./http.ts";

const JWT_LIFETIME_SECONDS = 3600;

export interface AccessTeam {
  teamDomain: string;
  /** On loopback, in place of the team domain. */
  keysUrl: string;
  /** The JWT that Access would issue. `overrides` replaces claims; `undefined` removes one. */
  issue(identity: AccessIdentity, audience: string, overrides?: Record<string, unknown>): string;
  /** Signs with a new key from now on. As on Cloudflare, the one before stays published. */
  rotateKeys(): void;
  close(): Promise<void>;
}

export async function startAccessTeam(teamDomain: string): Promise<AccessTeam> {
  const iss = accessIssuer(teamDomain);
  let current = createKey();
  let published = [current.jwk];

  const server = await listen((request, response) => {
    if (request.url !== ACCESS_KEYS_PATH) return sendText(response, 404, "Not found.");
    sendText(response, 200, JSON.stringify({ keys: published }), {
      "content-type": "application/json",
    });
  });

  return {
    teamDomain,
    keysUrl: server.url + ACCESS_KEYS_PATH,
    issue(identity, audience, overrides) {
      const iat = Math.floor(Date.now() / 1000);
      const who =
        identity.kind === "service"
          ? { sub: "", common_name: identity.clientId }
          : { sub: randomUUID(), email: identity.email, nbf: iat };
      const claims = { type: "app", iss, aud: [audience], iat, exp: iat + JWT_LIFETIME_SECONDS };
      return current.sign({ ...claims, ...who, ...overrides });
    },
    rotateKeys() {
      const previous = current;
      current = createKey();
      published = [current.jwk, previous.jwk];
    },
    close: server.close,
  };
}

/** Signs without jose, so that the verifier is tried against a second implementation. */
function createKey() {
  const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const header = { alg: "RS256", kid: randomBytes(32).toString("hex") };
  const encode = (part: object) => Buffer.from(JSON.stringify(part)).toString("base64url");
  return {
    jwk: { ...publicKey.export({ format: "jwk" }), ...header, use: "sig" },
    sign(claims: object): string {
      const signed = `${encode(header)}.${encode(claims)}`;
      return `${signed}.${sign("sha256", Buffer.from(signed), privateKey).toString("base64url")}`;
    },
  };
}
