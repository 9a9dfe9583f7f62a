/** What a bug report may show of a request and its answer. Whatever is not listed here is hidden. */
import { ORIGIN_REFUSAL_HEADER } from "../../contract/mcp.ts";
import { WORKER_REFUSAL_HEADER } from "../../contract/worker-bindings.ts";
import { originHostname } from "../resources/names.ts";
import type { Deployment } from "../state.ts";

const HIDDEN = "[hidden]";

/** The fixed parts of the paths that `doctor` asks for. */
const PATH_WORDS = new Set(
  `mcp api birdclaw status .well-known oauth-authorization-server oauth-protected-resource
   accounts zones access apps organizations policies service_tokens cfd_tunnel configurations token
   connectivity directory services workers scripts settings content v2 subdomain domains routes
   dns_records bot_management`.split(/\s+/),
);

const REASON_CODE = /^[a-z_]{1,30}$/;
const HEADER_VALUES = {
  "content-type": /^(application\/json|text\/(html|plain|event-stream))/,
  "cf-mitigated": /^challenge$/,
  [WORKER_REFUSAL_HEADER]: REASON_CODE,
  [ORIGIN_REFUSAL_HEADER]: REASON_CODE,
};

export function redactUrl(url: URL, deployment: Deployment | undefined): string {
  const labels = new Map([
    ["127.0.0.1", "127.0.0.1"],
    [deployment?.hostname, "[hostname]"],
    [deployment && originHostname(deployment), "[second hostname]"],
    [deployment?.cloudflare.teamDomain, "[team]"],
  ]);
  return `${url.protocol}//${labels.get(url.hostname) ?? HIDDEN}${redactPath(url.pathname)}`;
}

export function redactPath(path: string): string {
  return path.replace(/[^/]+/g, (part) => (PATH_WORDS.has(part) ? part : HIDDEN));
}

export function redactHeaders(headers: Headers): Record<string, string> {
  const shown = Object.entries(HEADER_VALUES).flatMap(([name, allowed]) => {
    const value = headers.get(name);
    return value === null ? [] : [[name, allowed.exec(value)?.[0] ?? HIDDEN]];
  });
  return Object.fromEntries(shown);
}
