import { setImmediate } from "node:timers/promises";
import { afterEach, describe, expect, test, vi } from "vitest";
import { tweet } from "../support/store.ts";
import { homeWith, makeEndless, PING, rpc, startMcp } from "./origin.ts";

const home = await homeWith();
const origin = await startMcp(home);
const PATIENTLY = { timeout: 60_000 };

afterEach(() => vi.useRealTimers());

const times = (count, make) => Promise.all(Array.from({ length: count }, () => make()));

async function expectFourFreeSlots(client) {
  const held = await times(4, client.stall);
  for (const { finish } of held) expect((await finish()).status).toBe(200);
}

describe("the body", () => {
  test("may have 65,536 bytes, and not 65,537", async () => {
    expect(await origin.status({ body: PING.padEnd(65_536) })).toBe(200);
    expect(await origin.status({ body: PING.padEnd(65_537) })).toBe(413);
  });

  test.each([
    [65_536, 200],
    [65_537, 413],
  ])("of %i bytes in chunks gets %i", async (bytes, status) => {
    const { outgoing, response } = origin.open({ headers: { "transfer-encoding": "chunked" } });
    for (const chunk of PING.padEnd(bytes).match(/.{1,1000}/g)) outgoing.write(chunk);
    outgoing.end();
    expect((await response).status).toBe(status);
  });

  test("is measured in bytes, not characters", async () => {
    const { finish } = await origin.stall();
    expect((await finish(rpc("ping", { padding: "é".repeat(33_000) }))).status).toBe(413);
  });

  test("is refused as soon as it is known to be too large", async () => {
    const declared = await origin.stall({ "content-length": 65_537 });
    expect((await declared.response).status).toBe(413);
    const endless = await origin.stall();
    endless.outgoing.write(" ".repeat(65_537));
    expect((await endless.response).status).toBe(413);
  });

  test.each([
    ["Application/JSON; charset=utf-8", 200],
    ["application/json-seq", 415],
    ["text/plain; application/json", 415],
    [undefined, 415],
  ])("of type %s gets %i", async (type, status) => {
    expect(await origin.status({ headers: { "content-type": type } })).toBe(status);
  });

  test.each([
    ["missing", "", -32000],
    ["not JSON", "{", -32700],
    ["not UTF-8", Buffer.from('{"a":"\xff"}', "latin1"), -32700],
    ["a batch of one", `[${PING}]`, -32600],
    ["an empty batch", "[]", -32600],
    ["null", "null", -32600],
    ["a scalar", "7", -32600],
    ["an object that is not JSON-RPC", "{}", -32600],
  ])("is refused when it is %s", async (_, body, code) => {
    expect(await origin.send({ body })).toMatchObject({ status: 400, json: { error: { code } } });
  });

  test("may nest as deeply as its size allows", async () => {
    const nested = `${"[".repeat(30_000)}${"]".repeat(30_000)}`;
    const body = rpc("tools/call", { name: "search_tweets", arguments: { query: 0 } });
    const { json } = await origin.send({ body: body.replace('"query":0', `"query":${nested}`) });
    expect(json.result.content[0].text).toMatch(/^query: /);
  });
});

describe("the 30-second deadline", () => {
  test("lets an upload end after 29,999 ms, and refuses it at 30,000 ms", async () => {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    const [inTime, late] = await times(2, origin.stall);
    vi.advanceTimersByTime(29_999);
    expect((await inTime.finish()).status).toBe(200);

    // Dripping bytes earns no more time.
    late.outgoing.write("{");
    vi.advanceTimersByTime(1);
    expect(await late.response).toMatchObject({
      status: 504,
      headers: { "cache-control": "no-store" },
      json: { error: { code: -32603 } },
    });
    expect(JSON.parse(origin.logs.at(-1))).toMatchObject({ status: 504, reason: "deadline" });
  });

  test("frees the slots of the uploads that it ends", async () => {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    const held = await times(4, origin.stall);
    vi.advanceTimersByTime(30_000);
    for (const { response } of held) expect((await response).status).toBe(504);
    await expectFourFreeSlots(origin);
  });
});

describe("concurrency", () => {
  test("runs four requests, lets eight wait their turn, and refuses a thirteenth", async () => {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    const [first, ...others] = await times(4, origin.stall);
    const waiting = [];
    while (waiting.length < 8) waiting.push(await origin.stall());
    expect(await origin.send()).toMatchObject({ status: 429, headers: { "retry-after": "1" } });

    // One free slot serves them all, in order of arrival.
    for (const { finish } of [first, ...waiting, ...others]) {
      expect((await finish()).status).toBe(200);
    }
  });

  test("lets a request wait 1,999 ms, and refuses it at 2,000 ms", async () => {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    const [first, ...others] = await times(4, origin.stall);
    const [inTime, late] = [await origin.stall(), await origin.stall()];
    vi.advanceTimersByTime(1_999);
    await first.finish();
    vi.advanceTimersByTime(1);
    expect((await late.response).status).toBe(429);
    for (const { finish } of [inTime, ...others]) expect((await finish()).status).toBe(200);
    await expectFourFreeSlots(origin);
  });

  test("under strict limits, refuses a fifth at once, and admits it when one ends", async () => {
    const strict = await startMcp(home, { BIRDCLAW_MCP_STRICT_LIMITS: "1" });
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    const [first, ...others] = await times(4, strict.stall);
    expect(await strict.status()).toBe(429);
    expect((await first.finish()).status).toBe(200);
    expect(await strict.status()).toBe(200);
    for (const { finish } of others) expect((await finish()).status).toBe(200);
  });

  test("frees the slot of a client that hangs up during its upload", async () => {
    const logged = origin.logs.length;
    for (const { outgoing } of await times(4, origin.stall)) outgoing.destroy();
    await vi.waitUntil(() => origin.logs.length === logged + 4, PATIENTLY);
    await expectFourFreeSlots(origin);
  });
});

describe("the rate", () => {
  async function startLimited(env) {
    const limited = await startMcp(home, { BIRDCLAW_MCP_RATE_BURST: undefined, ...env });
    vi.useFakeTimers({ toFake: ["performance"] });
    /** How many requests pass before one is refused. */
    async function drain() {
      let passed = 0;
      while (passed < 100 && (await limited.status()) === 200) passed++;
      return passed;
    }
    return { ...limited, drain };
  }

  test("allows a burst of 20, then one a second, and never saves up more than 20", async () => {
    const limited = await startLimited();
    expect(await limited.drain()).toBe(20);
    expect(await limited.send()).toMatchObject({ status: 429, headers: { "retry-after": "1" } });
    vi.advanceTimersByTime(999);
    expect(await limited.drain()).toBe(0);
    vi.advanceTimersByTime(1);
    expect(await limited.drain()).toBe(1);
    vi.advanceTimersByTime(3_600_000);
    expect(await limited.drain()).toBe(20);
  });

  test("follows its two settings, and says when to retry", async () => {
    const env = { BIRDCLAW_MCP_RATE_BURST: "2", BIRDCLAW_MCP_RATE_PER_SECOND: "0.25" };
    const limited = await startLimited(env);
    expect(await limited.drain()).toBe(2);
    vi.advanceTimersByTime(1_500);
    expect((await limited.send()).headers["retry-after"]).toBe("3");
    vi.advanceTimersByTime(2_500);
    expect(await limited.drain()).toBe(1);
  });

  test("charges nothing for a refusal before it, and one request for each after it", async () => {
    const limited = await startLimited();
    for (const headers of [{ authorization: "Bearer x" }, { host: "a" }, { origin: "null" }]) {
      await limited.send({ headers });
    }
    const held = await times(4, limited.stall);
    expect(await limited.status()).toBe(429);
    for (const { finish } of held) await finish();

    await limited.send({ method: "DELETE" });
    await limited.send({ body: `[${PING},${PING}]` });
    expect(await limited.drain()).toBe(20 - 4 - 2);
  });
});

test("a query that passes 2 s is stopped with advice, and others are answered meanwhile", async () => {
  const slowHome = await homeWith([tweet(1, "endless"), tweet(2, "quick")]);
  await makeEndless(slowHome, 1);
  const slow = await startMcp(slowHome);
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });

  const { finish } = await slow.stall();
  const stuck = finish(
    rpc("tools/call", { name: "search_tweets", arguments: { query: "endless" } }),
  );
  // One timer for the request's deadline, and one for the query's.
  while (vi.getTimerCount() < 2) await setImmediate();
  expect((await slow.search({ query: "quick" })).count).toBe(1);

  vi.advanceTimersByTime(2_000);
  const { isError, content } = (await stuck).json.result;
  expect(isError).toBe(true);
  expect(content[0].text).toMatch(/stopped after 2 s\. Narrow it/);
  expect((await slow.search({ query: "quick" })).count).toBe(1);
});
