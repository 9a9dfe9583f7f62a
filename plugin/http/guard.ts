/**
 * Who may call the routes. elizaOS 1.7.2 listens on every interface, asks for no key unless one is
 * set, and lets any web page read its answers, so none of this can be left to the host.
 */
import { isSecret } from "../../system/secret.ts";
import type { RouteRequest } from "../host.ts";

const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i;
const PROXY_HEADERS = [
  "forwarded",
  "x-forwarded-for",
  "x-forwarded-host",
  "x-real-ip",
  "cf-connecting-ip",
];

export const CLOSE_THE_SERVER =
  "Set ELIZA_SERVER_AUTH_TOKEN (on elizaOS 2.x, ELIZA_API_TOKEN) or SERVER_HOST=127.0.0.1, and restart it.";

export interface Refusal {
  status: 401 | 403;
  error: string;
}

/** The server reads these from the environment alone, so an agent's settings prove nothing. */
function listensOnLoopback(env: NodeJS.ProcessEnv): boolean {
  const addresses = [env.SERVER_HOST || "0.0.0.0", env.ELIZA_API_BIND || "127.0.0.1"];
  return addresses.every((address) => LOOPBACK.test(address));
}

/** Whether anyone on the network can talk to a 1.x server, under any user's id. */
export function isOpenServer(env: NodeJS.ProcessEnv): boolean {
  return !env.ELIZA_SERVER_AUTH_TOKEN && !listensOnLoopback(env);
}

export function refuseCaller(request: RouteRequest, env: NodeJS.ProcessEnv): Refusal | undefined {
  const header = (name: string) => request.headers?.[name]?.toString();

  if (isCrossSite(header("sec-fetch-site"), header("origin"), header("host"))) {
    return { status: 403, error: "The X archive does not answer requests from other sites." };
  }

  const token = env.ELIZA_SERVER_AUTH_TOKEN || env.ELIZA_API_TOKEN;
  if (token) {
    const given = [header("x-api-key"), header("authorization")?.replace(/^Bearer /i, "")];
    return given.some((key) => key !== undefined && isSecret(key, token))
      ? undefined
      : { status: 401, error: "Send the elizaOS server's key as X-API-KEY." };
  }

  if (!listensOnLoopback(env)) {
    const error = `This elizaOS server is open to the network and has no key, so the X archive stays closed. ${CLOSE_THE_SERVER}`;
    return { status: 403, error };
  }

  // Another name means a proxy, or a site that has pointed its own name at this machine.
  if (!LOOPBACK.test(header("host")?.replace(/:\d+$/, "") ?? "") || PROXY_HEADERS.some(header)) {
    const error =
      "With no key, the X archive answers only at localhost and not through a proxy. Set ELIZA_SERVER_AUTH_TOKEN to reach it from elsewhere.";
    return { status: 403, error };
  }
  return undefined;
}

/** Another port of the same host counts as another site. */
function isCrossSite(fetchSite?: string, origin?: string, host?: string): boolean {
  if (fetchSite !== undefined && fetchSite !== "same-origin" && fetchSite !== "none") return true;
  if (origin === undefined) return false;
  return !URL.canParse(origin) || new URL(origin).host !== host?.toLowerCase();
}
