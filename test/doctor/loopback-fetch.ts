const send = globalThis.fetch;

/** A `fetch` that takes each listed host to its stand-in. Any other host is never looked up. */
export function loopbackFetch(hosts) {
  return async (target, init) => {
    const { host, pathname, search } = new URL(target);
    if (!hosts[host]) throw new Error(`${host} has no stand-in.`);
    return send(new URL(pathname + search, hosts[host]), init);
  };
}
