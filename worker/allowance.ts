/** The binding's period in wrangler.toml, which it does not tell the Worker. */
export const WINDOW_SECONDS = 10;
/** A client that is this far into a burst pays for this many requests at a time. */
const BATCH_REQUESTS = 20;
/** A pause of a whole window ends a burst, and forfeits what was paid ahead. */
const BURST_GAP_MS = WINDOW_SECONDS * 1000;

interface Burst {
  lastAt: number;
  prepaid: number;
  sinceBatch: number;
}

/** Counts one request under `key`, and says whether it may go on. */
export type Allowance = (key: string) => Promise<boolean>;

/**
 * In workerd, asking the rate-limit binding costs more than the rest of a request together, so a
 * busy client is charged in batches. It pays ahead, so no request goes uncounted; and only after a
 * batch's worth of requests, so a client whose requests scatter over isolates is not overcharged.
 */
export function createAllowance(limiter: RateLimit): Allowance {
  // Only identities on the allowlists get this far, which bounds the map.
  const bursts = new Map<string, Burst>();
  return async (key) => {
    const now = Date.now();
    const last = bursts.get(key);
    const burst =
      last && now - last.lastAt < BURST_GAP_MS ? last : { lastAt: now, prepaid: 0, sinceBatch: 0 };
    bursts.set(key, burst);
    burst.lastAt = now;

    const isBatchDue = burst.sinceBatch++ >= BATCH_REQUESTS;
    if (burst.prepaid > 0) {
      burst.prepaid--;
      return true;
    }
    // Before the wait, so that requests in parallel do not each buy a batch.
    if (isBatchDue) burst.sinceBatch = 1;
    const delta = isBatchDue ? BATCH_REQUESTS : 1;
    const { success } = await limiter.limit({ key, delta });
    if (success) burst.prepaid += delta - 1;
    return success;
  };
}
