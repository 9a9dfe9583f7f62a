import { createHash, timingSafeEqual } from "node:crypto";

/** Digests are all one length, so the time that this takes shows neither the secret nor its length. */
export function isSecret(offered: string, secret: string): boolean {
  const digest = (text: string) => createHash("sha256").update(text).digest();
  return timingSafeEqual(digest(offered), digest(secret));
}
