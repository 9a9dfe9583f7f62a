import { expect, onTestFinished, test, vi } from "vitest";
import { supervise } from "../../infra/run/supervise.ts";
import { until } from "../support/until.ts";

const BACK_OFF = { firstDelayMs: 1, longestDelayMs: 8, steadyMs: 1000 };

/** The first delays that follow runs of these lengths. */
async function delaysAfter(runLengthsMs) {
  let clock = 0;
  const now = vi.spyOn(performance, "now").mockImplementation(() => clock);
  onTestFinished(() => now.mockRestore());
  const delays = [];
  const run = async () => {
    clock += runLengthsMs[delays.length] ?? 0;
    return "ended";
  };
  const program = supervise(run, BACK_OFF, (_, delayMs) => delays.push(delayMs));
  await until(() => delays.length >= runLengthsMs.length);
  await program.stop();
  return delays.slice(0, runLengthsMs.length);
}

test("the delay doubles up to its ceiling", async () => {
  expect(await delaysAfter([0, 0, 0, 0, 0, 0])).toEqual([1, 2, 4, 8, 8, 8]);
});

test("a steady run starts the delays afresh, and a shorter one does not", async () => {
  expect(await delaysAfter([0, 0, 999, 1000, 0])).toEqual([1, 2, 4, 1, 2]);
});

test("a start that throws is reported, and stopping does not wait out the delay", async () => {
  const endings = [];
  const program = supervise(
    () => Promise.reject(new Error("no such file")),
    { ...BACK_OFF, firstDelayMs: 3_600_000 },
    (ending) => endings.push(ending),
  );
  await until(() => endings.length > 0);
  await program.stop();
  expect(endings).toEqual(["could not start: no such file"]);
});
