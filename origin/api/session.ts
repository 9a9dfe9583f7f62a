/** The web token. Tunnel traffic arrives from loopback too, so no peer goes without it. */
import { createHmac } from "node:crypto";
import type { Context, MiddlewareHandler } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import { EXPIRED_LINK, LINK_PARAMETER, WEB_TOKEN_HEADER } from "../../contract/api/browse.ts";
import { API_PREFIX } from "../../contract/api/routes.ts";
import { isSecret } from "../../system/secret.ts";
import { refuse } from "./guards.ts";

const COOKIE_LIFETIME_SECONDS = 30 * 86_400;

export function requireToken(token: string): MiddlewareHandler {
  return async function requireToken(c, next) {
    const header = c.req.header(WEB_TOKEN_HEADER);
    const isOwner =
      header === undefined
        ? isSecret(getCookie(c, cookieName(c)) ?? "", cookieValue(token))
        : isSecret(header, token);
    if (isOwner) return next();
    return refuse(
      c,
      401,
      `Send BIRDCLAW_WEB_TOKEN as ${WEB_TOKEN_HEADER}, or open the link that \`birdgate serve\` printed.`,
    );
  };
}

/** Trades the token in a link for a cookie, and takes it out of the address bar, right or wrong. */
export function acceptLink(token: string): MiddlewareHandler {
  return async function acceptLink(c, next) {
    const url = new URL(c.req.url);
    const offered = url.searchParams.get(LINK_PARAMETER);
    if (offered === null) return next();
    const isCurrent = isSecret(offered, token);
    if (isCurrent) startSession(c, token);
    url.searchParams.delete(LINK_PARAMETER);
    return c.redirect(url.pathname + url.search + (isCurrent ? "" : EXPIRED_LINK), 303);
  };
}

export function startSession(c: Context, token: string): void {
  setCookie(c, cookieName(c), cookieValue(token), {
    path: API_PREFIX,
    httpOnly: true,
    sameSite: "Strict",
    secure: c.req.header("x-forwarded-proto") === "https",
    maxAge: COOKIE_LIFETIME_SECONDS,
  });
}

/** Cookies ignore ports, and two servers on one machine must not sign each other out. */
function cookieName(c: Context): string {
  return `birdgate_${new URL(c.req.url).port || "web"}`;
}

/** Not the token itself, which its owner may have used elsewhere. */
function cookieValue(token: string): string {
  return createHmac("sha256", token).update("birdgate web session").digest("base64url");
}
