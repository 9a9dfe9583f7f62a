/** A stand-in for a Cloudflare Access application: credentials in, a signed JWT onward. */
import type { IncomingMessage, RequestListener } from "node:http";
import {
  ACCESS_CLIENT_ID_HEADER,
  ACCESS_CLIENT_SECRET_HEADER,
  ACCESS_JWT_HEADER,
  type AccessIdentity,
} from "../../contract/access.ts";
import { isSecret } from "../../system/secret.ts";
import { sendText } from "./http.ts";
import type { AccessTeam } from "./team.ts";

export interface ServiceToken {
  clientId: string;
  clientSecret: string;
}

/** Whom an application's policies admit. */
export interface AccessPolicy {
  audience: string;
  /** During a rotation's grace period, a Client ID appears once for each secret. */
  serviceTokens: ServiceToken[];
  /** People who have signed in through Managed OAuth, whose login is not played here. */
  users?: { email: string; accessToken: string }[];
}

/** `policy` is asked on every request, so a change to it takes effect at once. */
export function behindAccess(
  team: AccessTeam,
  policy: () => AccessPolicy,
  next: RequestListener,
): RequestListener {
  return (request, response) => {
    const current = policy();
    const identity = identify(request, current);
    if (!identity) {
      return sendText(response, 401, "Cloudflare Access (stand-in): no valid service token.");
    }
    // The token's headers are left on, since Cloudflare does not promise to remove them.
    request.headers[ACCESS_JWT_HEADER] = team.issue(identity, current.audience);
    next(request, response);
  };
}

function identify({ headers }: IncomingMessage, policy: AccessPolicy): AccessIdentity | undefined {
  const clientId = headers[ACCESS_CLIENT_ID_HEADER.toLowerCase()];
  if (clientId === undefined) {
    const user = policy.users?.find(({ accessToken }) =>
      isSecret(headers.authorization ?? "", `Bearer ${accessToken}`),
    );
    return user && { kind: "user", email: user.email };
  }
  const secret = headers[ACCESS_CLIENT_SECRET_HEADER.toLowerCase()];
  if (typeof secret !== "string") return undefined;
  const token = policy.serviceTokens.find(
    (known) => known.clientId === clientId && isSecret(secret, known.clientSecret),
  );
  return token && { kind: "service", clientId: token.clientId };
}
