import { once } from "node:events";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test, vi } from "vitest";
import { clientOf, homeWith, MCP_SETTINGS, TOKEN } from "../mcp/origin.ts";
import { runCli, spawnCli } from "../support/cli.ts";
import { scratchFolder } from "../support/scratch.ts";
import { WEB_TOKEN } from "./origin.ts";

const home = await homeWith();
const PATIENCE = { timeout: 60_000 };

async function serve(args, env) {
  const child = spawnCli(home, ["serve", ...args], { BIRDCLAW_PORT: "0", PATH: "", ...env });
  const exit = once(child, "close");
  onTestFinished(() => child.kill() && exit);
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  const [line] = await once(createInterface(child.stdout), "line");
  const port = Number(/127\.0\.0\.1:(\d+)/.exec(line)[1]);
  return { child, exit, line, port, url: `http://127.0.0.1:${port}`, output: () => output };
}

test("one process serves the page, the API and MCP, and prints no secret to a pipe", async () => {
  const server = await serve([], { ...MCP_SETTINGS, BIRDCLAW_WEB_TOKEN: WEB_TOKEN });
  expect(server.line).toBe(`birdgate listening on ${server.url}`);
  expect((await fetch(server.url)).url).toBe(`${server.url}/birdclaw`);
  const headers = { "x-birdclaw-token": WEB_TOKEN };
  const response = await fetch(`${server.url}/api/birdclaw/tweets`, { headers });
  expect((await response.json()).tweets).toMatchObject([{ text: "hello" }]);
  expect((await clientOf({ port: server.port }).search({})).items).toHaveLength(1);

  server.child.kill("SIGINT");
  expect(await server.exit).toEqual([0, null]);
  expect(server.output()).not.toMatch(new RegExp(`${WEB_TOKEN}|${TOKEN}|token=`));
});

test("with no settings MCP is off, and a pipe is told how to get a web token", async () => {
  const server = await serve(["--json"]);
  expect(JSON.parse(server.line)).toEqual({
    url: server.url,
    webUrl: `${server.url}/birdclaw`,
    mcpUrl: null,
  });
  expect((await fetch(`${server.url}/mcp`, { method: "POST" })).status).toBe(503);
  expect((await fetch(`${server.url}/api/birdclaw/status`)).status).toBe(401);
  await vi.waitFor(() => expect(server.output()).toContain("Set BIRDCLAW_WEB_TOKEN"), PATIENCE);
  expect(server.output()).not.toContain("token=");
});

test("a terminal is given the link, and the link unlocks the API", async () => {
  const asTerminal = "--import=data:text/javascript,process.stderr.isTTY=true";
  const server = await serve([], { NODE_OPTIONS: asTerminal });
  const link = await vi.waitUntil(() => /http\S+token=\S+/.exec(server.output())?.[0], PATIENCE);
  const [cookie] = (await fetch(link, { redirect: "manual" })).headers.getSetCookie();
  const headers = { cookie: cookie.split(";")[0] };
  expect((await fetch(`${server.url}/api/birdclaw/tweets`, { headers })).status).toBe(200);
});

// Under `npm run`, one Ctrl-C arrives twice: from the terminal and from the launcher.
test.for(["SIGTERM", "SIGINT"])("%s, even twice, drains the server and exits 0", async (signal) => {
  const server = await serve([], MCP_SETTINGS);
  const inFlight = await clientOf({ port: server.port }).stall();
  server.child.kill(signal);
  await vi.waitFor(() => expect(fetch(server.url)).rejects.toThrow(), PATIENCE);
  server.child.kill(signal);
  expect((await inFlight.finish()).status).toBe(200);
  expect(await server.exit).toEqual([0, null]);
});

test("--sync-every syncs at once, and a failure does not stop the server", async () => {
  const server = await serve(["--sync-every", "30m"]);
  await vi.waitFor(() => expect(server.output()).toMatch(/Sync failed: .*xurl/), PATIENCE);
  expect((await fetch(server.url)).status).toBe(200);
  server.child.kill();
  expect(await server.exit).toEqual([0, null]);
});

test("a flag beats its variable, and a port in use is named", async () => {
  const { port } = await serve(["--host", "127.0.0.1"], { BIRDCLAW_HOST: "unused.invalid" });
  const second = await runCli(home, ["serve", "--port", String(port)], { BIRDCLAW_PORT: "0" });
  expect(second).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`Port ${port} is in use`),
  });
});

test("a blank BIRDCLAW_HOST is loopback, and not every interface", async () => {
  const { line } = await serve([], { BIRDCLAW_HOST: "" });
  expect(line).toContain("http://127.0.0.1:");
});

test.each([
  ["BIRDCLAW_MCP_TOKEN", [], { BIRDCLAW_MCP_TOKEN: "short" }],
  ["BIRDCLAW_MCP_PUBLIC_URL", [], { BIRDCLAW_MCP_PUBLIC_URL: "http://mcp.example.com/mcp" }],
  ["BIRDCLAW_MCP_ACCOUNT", [], { BIRDCLAW_MCP_ACCOUNT: "@nobody" }],
  ["BIRDCLAW_WEB_TOKEN", [], { BIRDCLAW_WEB_TOKEN: TOKEN }],
  ["must be loopback", ["--host", "0.0.0.0"], {}],
  ["must be loopback", [], { BIRDCLAW_HOST: "::" }],
  ["BIRDCLAW_PORT", [], { BIRDCLAW_PORT: "65536" }],
  ["--sync-every", ["--sync-every", "5s"], {}],
  ["no database", [], { BIRDCLAW_HOME: scratchFolder() }],
])("it refuses to start, and says %s", async (named, args, env) => {
  const settings = { ...MCP_SETTINGS, BIRDCLAW_PORT: "0", ...env };
  expect(await runCli(home, ["serve", ...args], settings)).toEqual({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining(named),
  });
});
