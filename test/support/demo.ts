import { once } from "node:events";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { spawnCli } from "./cli.ts";

/** Runs `birdgate demo --serve --json` until `stop`, and gives the addresses that it printed. */
export async function serveDemo(home, args = [], env = {}) {
  const child = spawnCli(home, ["demo", ...args, "--serve", "--json"], env);
  const closed = once(child, "close");
  const stderr = text(child.stderr);
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const { value: first } = await lines.next();
  if (!first?.endsWith("}")) throw new Error(`The demo did not start: ${await stderr}`);
  return {
    ...JSON.parse(first),
    async stop(signal = "SIGTERM") {
      child.kill(signal);
      const [code] = await closed;
      return code;
    },
  };
}
