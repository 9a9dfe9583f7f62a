/** Eventual consistency: what was just made is unknown to the next calls that name it. */
const COLLECTIONS = ["tunnels", "vpcServices", "serviceTokens", "policies", "apps", "workers"];

const nameOf = (item) => item.id ?? item.service_id ?? item.name;

/** Every run begins with these lists, and by then the last run's work has spread. */
const startsRun = ({ method, url }) =>
  method === "GET" && /(cfd_tunnel|service_tokens)\?/.test(url);

/** Each new thing is hidden from `state.lag` calls of its run. Writes must come one at a time. */
export function withLag(state, answer) {
  let callsLeft = new WeakMap();
  const everything = () => COLLECTIONS.flatMap((kind) => state[kind].map((item) => [kind, item]));

  return async (request) => {
    if (state.lag === 0) return answer(request);
    if (startsRun(request)) callsLeft = new WeakMap();
    const text = request.url + (await request.clone().text());
    const known = new Set(everything().map(([, item]) => nameOf(item)));
    const hidden = everything().filter(
      ([, item]) => callsLeft.get(item) > 0 && text.includes(nameOf(item)),
    );
    for (const [kind, item] of hidden) state[kind].splice(state[kind].indexOf(item), 1);
    const response = await answer(request);
    for (const [, item] of everything()) {
      if (!known.has(nameOf(item))) callsLeft.set(item, state.lag);
    }
    for (const [kind, item] of hidden) {
      // A second upload replaces the Worker, whether or not the first has spread.
      if (!state[kind].some((other) => nameOf(other) === nameOf(item))) state[kind].push(item);
      callsLeft.set(item, callsLeft.get(item) - 1);
    }
    return response;
  };
}
