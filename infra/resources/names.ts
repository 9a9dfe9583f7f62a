import { createHash } from "node:crypto";
import type { Deployment } from "../state.ts";

/** Keeps the marker within 54 characters: a Worker's longest name while previews are still on. */
const MAX_SLUG_CHARACTERS = 36;
const MAX_LABEL_CHARACTERS = 63;
const ORIGIN_SUFFIX = "-origin";

/**
 * Starts the name of everything made for a hostname, and so says whose it is when the state file
 * is gone. The hash tells `a-b.example.com` from `a.b.example.com`. Changing this function would
 * orphan every existing deployment.
 */
export function markerFor(hostname: string): string {
  const slug = hostname.replaceAll(".", "-").slice(0, MAX_SLUG_CHARACTERS);
  return `birdgate-${slug}-${createHash("sha256").update(hostname).digest("hex").slice(0, 8)}`;
}

/** The second hostname: a sibling of the first, so that the same certificate covers it. */
export function originHostname({ hostname, cloudflare }: Deployment): string {
  if (hostname === cloudflare.zoneName) return `birdgate${ORIGIN_SUFFIX}.${hostname}`;
  return hostname.replace(
    /^[^.]+/,
    (label) => `${label.slice(0, MAX_LABEL_CHARACTERS - ORIGIN_SUFFIX.length)}${ORIGIN_SUFFIX}`,
  );
}
