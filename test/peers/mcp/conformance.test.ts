import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { MCP_ENV } from "../../../contract/mcp.ts";
import { listen, relay } from "../../../infra/rehearsal/http.ts";
import { readWorkerConfig } from "../../../infra/worker-config.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { runPeer, startInventedChain } from "./peer.ts";

const SUITE_REQUESTS = 10_000;

/** The suite sends hundreds of requests at once, and cannot send a header. */
async function startChainForSuite() {
  const config = readWorkerConfig();
  config.ratelimits[0].simple.limit = SUITE_REQUESTS;
  const env = { [MCP_ENV.rateBurst]: String(SUITE_REQUESTS) };
  const chain = await startInventedChain({ config, env });

  const access = new URL(chain.url);
  const shim = await listen((request, response) => {
    const { headers } = request;
    for (const [name, value] of Object.entries(chain.headers)) headers[name.toLowerCase()] = value;
    // Host is always put right, so that it is the origin that refuses a rebinding, not a stand-in.
    headers.host = access.host;
    if (headers.origin === shim.url) headers.origin = access.origin;
    relay(request, response, Number(access.port));
  });
  onTestFinished(shim.close);
  return shim.url + access.pathname;
}

test.each([
  ["2025-11-25", ["server-initialize", "ping", "tools-list", "dns-rebinding-protection"]],
  ["2026-07-28", ["tools-list", "http-header-validation", "dns-rebinding-protection"]],
])("the chain conforms to %s, but for the listed checks", async (revision, passing) => {
  const url = await startChainForSuite();
  const { code, stdout, stderr } = await runPeer(
    "conformance",
    [
      ...["server", "--url", url, "--suite", "all", "--spec-version", revision],
      ...["--expected-failures", join(import.meta.dirname, "expected-failures.yml")],
    ],
    scratchFolder(),
  );
  const summary = stdout.slice(stdout.indexOf("SUMMARY"));
  expect(code, summary + stderr).toBe(0);
  // A scenario that ran no check would also leave the exit code at 0.
  for (const name of passing)
    expect(summary).toMatch(new RegExp(`${name}: [1-9]\\d* passed, 0 failed`));
});
