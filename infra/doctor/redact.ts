/** Takes out of a text whatever could say whose deployment this is. */
import { markerFor, originHostname } from "../resources/names.ts";
import type { Deployment } from "../state.ts";

/** For what the state file does not hold, such as the names of other things on Cloudflare. */
const PATTERNS: [RegExp, string][] = [
  // From the first quote to the last, since a name may itself hold quotes.
  [/".*"/gs, '"[name]"'],
  [/(?<=[^\s/]\]|\.[a-z]+)\/(?!mcp\b|\.well-known\/)\S+/g, "/[path]"],
  [/(?<=^|[\s'(])\/[^\s/]+\/\S+/g, "[path]"],
  [/\S*@\S+/g, "[name]"],
  [/\b(?!127\.0\.0\.1\b)(\d{1,3}\.){3}\d{1,3}\b|\b([\da-f]{0,4}:){2,7}[\da-f]{0,4}/gi, "[address]"],
  [/\b(?!workers\.dev\b|claude\.ai\b)([\w-]+\.)+[a-z][\w-]+/gi, "[host]"],
  [/\bacct_\w+|\b[\da-f-]{32,}\b/gi, "[id]"],
];

export function createRedactor(rootDir: string, deployment: Deployment | undefined) {
  const known = knownValues(deployment).toSorted(([a], [b]) => b.length - a.length);
  return (text: string): string => {
    const withoutHome = text.replaceAll(rootDir, "[path]").replace(/(?<=\[path\])\S+/g, "");
    const replacements = [...known, ...PATTERNS];
    return replacements.reduce((rest, [what, label]) => rest.replaceAll(what, label), withoutHome);
  };
}

function knownValues(deployment: Deployment | undefined): [string, string][] {
  if (!deployment) return [];
  const { hostname, cloudflare, clients, workerToken, tunnel, bearer, account } = deployment;
  const tokens = [...clients, workerToken];
  const labelled = {
    "[hostname]": [hostname],
    "[second hostname]": [originHostname(deployment)],
    "[marker]": [markerFor(hostname)],
    "[zone]": [cloudflare.zoneName],
    "[team]": [cloudflare.teamDomain],
    "[id]": [
      account.id,
      cloudflare.accountId,
      cloudflare.zoneId,
      ...tokens.map((one) => one?.clientId),
    ],
    "[secret]": [bearer, tunnel?.token, ...tokens.map((one) => one?.clientSecret)],
  };
  return Object.entries(labelled).flatMap(([label, values]) =>
    values.flatMap((value): [string, string][] => (value ? [[value, label]] : [])),
  );
}
