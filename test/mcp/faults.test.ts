/** Hostile and clumsy traffic against a real `birdgate serve`. */
import { once } from "node:events";
import { connect } from "node:net";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { spawnCli } from "../support/cli.ts";
import { clientOf, HOST, homeWith, MCP_SETTINGS, rpc, TOKEN } from "./origin.ts";

const REQUESTS_OF_EACH_KIND = 2_000;
const WAVE = 100;
/** Over all the requests of a flood, this is about 130 bytes each. */
const MAX_GROWTH_BYTES = 2 * 1024 * 1024;

const home = await homeWith();

async function serve(env = {}) {
  const server = spawnCli(home, ["--json", "serve", "--port", "0"], { ...MCP_SETTINGS, ...env });
  onTestFinished(() => void server.kill("SIGKILL"));
  const stderr = text(server.stderr);
  const lines = createInterface(server.stdout)[Symbol.asyncIterator]();
  const nextJson = async () => JSON.parse((await lines.next()).value ?? (await stderr));
  const port = Number(new URL((await nextJson()).url).port);
  return { server, port, stderr, nextJson, owner: clientOf({ port }) };
}

const head = (...headers) =>
  `POST /mcp HTTP/1.1\r\nhost: ${HOST}\r\ncontent-type: application/json\r\n${headers.join("\r\n")}\r\n\r\n`;
const BEARER = `authorization: Bearer ${TOKEN}`;
const CHUNKED = "transfer-encoding: chunked";

/** Each is given a socket, and resolves to what shows that the server dealt with it. */
const answered = (bytes) => async (socket) => {
  socket.write(bytes);
  const [data] = await once(socket, "data");
  socket.destroy();
  return String(data).split(" ")[1];
};
const halfClosed = (bytes) => (socket) =>
  new Promise((resolve) =>
    socket
      .end(bytes)
      .resume()
      .on("close", () => resolve("closed")),
  );
const leftOpen = (bytes) => (socket) =>
  new Promise((resolve) => socket.resume().write(bytes, () => resolve("open")));

const FROM_STRANGERS = [
  ["slow headers", leftOpen("POST /mcp HTTP/1.1\r\nhost: "), "open"],
  ["a slow body", leftOpen(`${head("content-length: 100")}{`), "open"],
  ["half-closed headers", halfClosed("POST /mcp HTTP/1.1\r\nhost: "), "closed"],
  ["oversized headers", answered(head(`padding: ${"a".repeat(17_000)}`)), "431"],
  ["a wrong bearer", answered(`${head(`${BEARER}x`, "content-length: 2")}{}`), "401"],
];
const WITH_THE_BEARER = [
  ["a half-closed body", halfClosed(`${head(BEARER, "content-length: 100")}{`), "closed"],
  ["an oversized length", answered(head(BEARER, "content-length: 1000000000")), "413"],
  ["oversized chunks", answered(`${head(BEARER, CHUNKED)}fffff\r\n${" ".repeat(65_537)}`), "413"],
];

/** Sends each kind `count` times, while the owner keeps searching. */
async function flood({ port, owner }, count) {
  const open = new Set();
  async function sendMany(send, times) {
    const outcomes = [];
    while (outcomes.length < times) {
      const socket = connect(port, "127.0.0.1").on("error", () => {});
      open.add(socket.on("close", () => open.delete(socket)));
      outcomes.push(await send(socket));
    }
    return outcomes;
  }

  // Two lanes with the bearer leave the owner, who shares its four slots, some room.
  const kinds = [
    ...FROM_STRANGERS.map((kind) => [...kind, 20]),
    ...WITH_THE_BEARER.map((kind) => [...kind, 2]),
  ];
  for (const [name, send, expected, lanes] of kinds) {
    for (let sent = 0; sent < count; sent += WAVE) {
      const wave = Array.from({ length: lanes }, () => sendMany(send, WAVE / lanes));
      const [page, ...outcomes] = await Promise.all([owner.search({ query: "hello" }), ...wave]);
      expect(page.count, name).toBe(1);
      expect(new Set(outcomes.flat()), name).toEqual(new Set([expected]));
    }
  }
  for (const socket of open) socket.destroy();
}

test("thousands of bad requests shut the owner out of nothing, and leak no slot or memory", async () => {
  const probe = new URL("memory-probe.ts", import.meta.url);
  const running = await serve({ NODE_OPTIONS: `--import=${probe}` });
  const { server, owner, nextJson, stderr } = running;
  async function heldBytes() {
    server.kill("SIGUSR2");
    return (await nextJson()).heldBytes;
  }

  // The first flood compiles the code and fills Node's pool of HTTP parsers.
  await flood(running, 600);
  const before = await heldBytes();
  await flood(running, REQUESTS_OF_EACH_KIND);
  expect((await heldBytes()) - before).toBeLessThan(MAX_GROWTH_BYTES);

  const held = await Promise.all([1, 2, 3, 4].map(() => owner.stall()));
  expect(await owner.status()).toBe(429);
  for (const { finish } of held) expect((await finish()).status).toBe(200);

  server.kill("SIGTERM");
  const log = await stderr;
  expect(log).not.toContain(TOKEN);
  expect(log).not.toMatch(/"status":5|^\s+at |Warning/m);
}, 600_000);

test("SIGTERM drains: the request in flight is answered, and every process ends", async () => {
  const { server, owner } = await serve();
  const { finish } = await owner.stall();
  // The query processes share the server's stderr, so this waits for them too.
  const ended = once(server, "close");

  server.kill("SIGTERM");
  await vi.waitFor(() => expect(owner.send()).rejects.toMatchObject({ code: "ECONNREFUSED" }), {
    timeout: 60_000,
  });
  const { json } = await finish(rpc("tools/call", { name: "search_tweets" }));
  expect(json.result.structuredContent.count).toBe(1);
  expect(await ended).toEqual([0, null]);
});
