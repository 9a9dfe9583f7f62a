/** Loaded into a server under test: on SIGUSR2, prints how much memory it holds on to. */
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");

process.on("SIGUSR2", async () => {
  // What finalizers release is collected only on a later pass.
  for (let pass = 0; pass < 3; pass++) await collectGarbage({ type: "major", execution: "async" });
  const { heapUsed, external } = process.memoryUsage();
  console.log(JSON.stringify({ heldBytes: heapUsed + external }));
});
