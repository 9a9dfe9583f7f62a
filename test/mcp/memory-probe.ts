/** Loaded into a server under test: on SIGUSR2, prints how much memory it holds on to at rest. */
import { setTimeout } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

setFlagsFromString("--expose-gc");
// Otherwise start-up code that is dropped between two readings would hide a leak of its size.
setFlagsFromString("--no-flush-bytecode");
const collectGarbage = runInNewContext("gc");

process.on("SIGUSR2", async () => {
  while (process.getActiveResourcesInfo().includes("TCPSocketWrap")) await setTimeout(20);
  // Longer than the adapter keeps a refused request, in case the rest of its body comes.
  await setTimeout(600);
  // What finalizers release is collected only on a later pass.
  for (let pass = 0; pass < 3; pass++) await collectGarbage({ type: "major", execution: "async" });
  const { heapUsed, external } = process.memoryUsage();
  console.log(JSON.stringify({ heldBytes: heapUsed + external }));
});
