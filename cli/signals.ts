const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/**
 * Aborts when the process is told to stop. Later signals are ignored, since a launcher such as
 * npm passes on a Ctrl-C that we have already had, and children must not be left behind.
 */
export function stopSignal(): AbortSignal {
  const stopping = new AbortController();
  for (const name of STOP_SIGNALS) process.on(name, () => stopping.abort());
  return stopping.signal;
}
