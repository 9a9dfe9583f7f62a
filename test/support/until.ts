import { vi } from "vitest";

/** Waits for a condition. The limit only has to catch a hang. */
export function until(condition) {
  return vi.waitUntil(condition, { timeout: 90_000, interval: 20 });
}
