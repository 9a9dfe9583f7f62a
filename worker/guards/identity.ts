import { ACCESS_JWT_HEADER, type AccessVerdict } from "../../contract/access.ts";
import type { Guard } from "../gate.ts";
import { refuse } from "../refuse.ts";

/** Trusts Access's signature, not its presence: a policy can be loosened, or a route can skip it. */
export function requireIdentity(): Guard {
  return async function identify(c, next) {
    const { verify, clientIds, emails } = c.get("settings");
    const jwt = c.req.raw.headers.get(ACCESS_JWT_HEADER) ?? "";
    const verdict = await verify(jwt);
    if (!verdict.ok) return refuseJwt(verdict);

    const { identity } = verdict;
    if (identity.kind === "service" && !clientIds.has(identity.clientId)) {
      return refuse(
        "not_allowed",
        "This service token is not one of this deployment's clients. See `birdgate client list`.",
      );
    }
    if (identity.kind === "user" && !emails.has(identity.email)) {
      return refuse(
        "not_allowed",
        "This e-mail address is not allowed. See `birdgate deploy --oauth`.",
      );
    }
    c.set("caller", { identity, jwt });
    return next();
  };
}

function refuseJwt({ reason, cause }: Extract<AccessVerdict, { ok: false }>): Response {
  switch (reason) {
    case "missing":
      return refuse("jwt_missing", "The request did not come through Cloudflare Access.");
    case "invalid":
      return refuse("jwt_invalid", "The Access JWT is not valid for this deployment.", { cause });
    case "keys_unavailable":
      return refuse(
        "keys_unavailable",
        "Access's signing keys cannot be fetched. Try again, then check ACCESS_TEAM_DOMAIN.",
        { cause },
      );
  }
}
