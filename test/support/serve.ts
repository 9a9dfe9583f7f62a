import { once } from "node:events";
import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { onTestFinished } from "vitest";

const TOKEN = "an-invented-bearer-token-of-enough-length";

export const SERVE_ARGS = ["serve", "--port", "0", "--json"];
export const SERVE_ENV = {
  BIRDCLAW_MCP_TOKEN: TOKEN,
  BIRDCLAW_MCP_PUBLIC_URL: "http://127.0.0.1:0/mcp",
  BIRDCLAW_MCP_RATE_BURST: "1000000",
};

/** Connects the SDK's client to a `serve` started with the above, and stops both with the test. */
export async function connectTo(child) {
  const closed = once(child, "close");
  child.stderr.resume();
  const client = new Client({ name: "test", version: "0" });
  onTestFinished(async () => {
    await client.close();
    child.kill();
    await closed;
  });

  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const addresses = JSON.parse((await lines.next()).value);
  const requestInit = { headers: { authorization: `Bearer ${TOKEN}` } };
  await client.connect(
    new StreamableHTTPClientTransport(new URL(addresses.mcpUrl), { requestInit }),
  );
  return { ...addresses, client };
}
