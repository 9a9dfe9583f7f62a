import { beforeAll, describe, expect, test } from "vitest";
import { MAX_BODY_BYTES } from "../../contract/mcp.ts";
import { readWorkerConfig } from "../../infra/worker-config.ts";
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
    const currentWindow = () => Math.floor(Date.now() / (period * 1000));
    const firstWindow = currentWindow();
    let response;
    let sent = 0;
    do response = await gate.send();
    while (response.status === 200 && ++sent < 20 * limit);

    expect(response).toMatchObject({ status: 429, headers: { "retry-after": String(period) } });
    expect(sent).toBeGreaterThanOrEqual(limit);
    expect(sent).toBeLessThanOrEqual(limit * (currentWindow() - firstWindow + 1));
    expect(gate.reached).toHaveLength(sent);
    expect((await gate.send({ as: PHONE })).status).toBe(200);
    expect((await gate.send({ as: OWNER })).status).toBe(200);
  });
});
