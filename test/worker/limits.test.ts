import { beforeAll, describe, expect, test, vi } from "vitest";
import { MAX_BODY_BYTES } from "../../contract/mcp.ts";
import { readWorkerConfig } from "../../infra/worker-config.ts";
import { createAllowance, WINDOW_SECONDS } from "../../worker/allowance.ts";
import { OWNER, PHONE, startGate } from "./harness.ts";

describe("the body cap", () => {
  let gate;
  beforeAll(async () => {
    gate = await startGate();
  });

  test.each([
    ["declared", (size) => Buffer.alloc(size, "a")],
    [
      "chunked",
      (size) => (outgoing) => {
        outgoing.write("a");
        outgoing.end(Buffer.alloc(size - 1, "a"));
      },
    ],
  ])("a %s body passes at 64 KiB and not one byte more", async (_, bodyOf) => {
    gate.reached.length = 0;
    expect((await gate.send({ body: bodyOf(MAX_BODY_BYTES) })).status).toBe(200);
    expect(await gate.send({ body: bodyOf(MAX_BODY_BYTES + 1) })).toMatchObject({
      status: 413,
      refusal: "body_too_large",
    });
    expect(gate.reached.map(({ body }) => body.toString())).toEqual(["a".repeat(MAX_BODY_BYTES)]);
  });

  test("an upload is refused as it passes the cap, without waiting for its end", async () => {
    const body = (outgoing) => outgoing.write(Buffer.alloc(MAX_BODY_BYTES + 1));
    expect((await gate.send({ body })).status).toBe(413);
  });

  test("a stalled upload meets the deadline, and never occupies the origin", async () => {
    const impatient = await startGate({ vars: { DEADLINE_MS: "100" } });
    const response = await impatient.send({ body: (outgoing) => outgoing.write("{") });
    expect(response).toMatchObject({ status: 408, refusal: "body_incomplete" });
    expect(impatient.reached).toEqual([]);
  });
});

describe("the rate limit", () => {
  const { limit, period } = readWorkerConfig().ratelimits[0].simple;

  test("the binding stops a flood from one client, and the others go on", async () => {
    const gate = await startGate();
    // The binding's windows follow the wall clock, so the flood may straddle some.
    let response;
    let sent = 0;
    do response = await gate.send();
    while (response.status === 200 && ++sent < 20 * limit);

    expect(response).toMatchObject({ status: 429, headers: { "retry-after": String(period) } });
    expect(sent).toBeGreaterThanOrEqual(limit);
    expect(gate.reached).toHaveLength(sent);
    expect((await gate.send({ as: PHONE })).status).toBe(200);
    expect((await gate.send({ as: OWNER })).status).toBe(200);
  });

  /** One window of the binding, which admits a call while its count is below the limit. */
  function window() {
    const counter = { count: 0, calls: 0 };
    const binding = {
      async limit({ delta }) {
        counter.calls++;
        const success = counter.count < limit;
        if (success) counter.count += delta;
        return { success };
      },
    };
    return { counter, isolate: () => createAllowance(binding) };
  }

  test("in batches, the last request within the limit passes and the next does not", async () => {
    const { counter, isolate } = window();
    const allow = isolate();
    for (let sent = 0; sent < limit; sent++) expect(await allow("key")).toBe(true);
    expect(counter).toEqual({ count: limit, calls: 24 });
    for (let sent = 0; sent < limit; sent++) expect(await allow("key")).toBe(false);
  });

  test("a client that is scattered over isolates pays for each request once", async () => {
    const { counter, isolate } = window();
    for (const allow of Array.from({ length: 5 }, isolate)) {
      for (let sent = 0; sent < 19; sent++) await allow("key");
    }
    expect(counter.count).toBe(95);
  });

  test("requests in parallel do not each buy a batch", async () => {
    const allow = window().isolate();
    const verdicts = await Promise.all(Array.from({ length: 40 }, () => allow("key")));
    expect(verdicts).not.toContain(false);
  });

  test("what was paid ahead cannot be saved for a later window", async ({ onTestFinished }) => {
    vi.useFakeTimers({ toFake: ["Date"] });
    onTestFinished(() => vi.useRealTimers());
    const { counter, isolate } = window();
    const allow = isolate();
    for (let sent = 0; sent < 21; sent++) await allow("key");
    vi.advanceTimersByTime(WINDOW_SECONDS * 1000);
    counter.count = limit;
    expect(await allow("key")).toBe(false);
  });
});
