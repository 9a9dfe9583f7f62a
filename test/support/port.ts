import { once } from "node:events";
import { createServer } from "node:net";

const FIRST_PORT = 12_000;
const PORTS_PER_WORKER = 300;
const WORKERS = 64;

const first = FIRST_PORT + (Number(process.env.VITEST_POOL_ID ?? 0) % WORKERS) * PORTS_PER_WORKER;
// Starting at the pid keeps two runs on one machine apart.
let next = process.pid;

/**
 * A loopback port that stays free until this test uses it. A port that the system chose would not:
 * it can be handed to another test's server in the meantime. These lie below the system's range.
 */
export async function unusedPort() {
  for (let tries = 0; tries < PORTS_PER_WORKER; tries++) {
    const port = first + (next++ % PORTS_PER_WORKER);
    const server = createServer().listen(port, "127.0.0.1");
    const isFree = await once(server, "listening").catch(() => false);
    if (isFree) return once(server.close(), "close").then(() => port);
  }
  throw new Error(`All ${PORTS_PER_WORKER} ports from ${first} are in use.`);
}
