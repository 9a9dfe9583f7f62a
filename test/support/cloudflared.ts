import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "./scratch.ts";

/** Takes its orders from files beside it, since `up` gives it almost no environment. */
const PROGRAM = `
const fs = require("node:fs");
const at = (name) => __dirname + "/" + name;
const args = process.argv.slice(2);
if (args[0] === "--version") {
  console.log("cloudflared version " + fs.readFileSync(at("version"), "utf8") + " (built 2026-08-20-1200 UTC)");
  process.exit();
}
if (fs.existsSync(at("stubborn"))) process.on("SIGTERM", () => {});
fs.appendFileSync(at("runs"), JSON.stringify({ pid: process.pid, args, env: process.env }) + "\\n");
if (fs.existsSync(at("crash"))) {
  console.error("ERR bad token " + process.env.TUNNEL_TOKEN);
  process.exit(1);
}
const [host, port] = args[args.indexOf("--metrics") + 1].split(":");
require("node:http")
  .createServer((request, response) => {
    const status = request.url !== "/ready" ? 404 : fs.existsSync(at("offline")) ? 503 : 200;
    response.writeHead(status).end(JSON.stringify({ status, readyConnections: status === 200 ? 4 : 0 }));
  })
  .listen(Number(port), host);
`;

/** A stand-in for cloudflared that connects to nothing. `folder` goes on PATH. */
export function fakeCloudflared(version = "2026.8.2") {
  const folder = scratchFolder();
  const at = (name) => join(folder, name);
  writeFileSync(at("cloudflared"), `#!${process.execPath}${PROGRAM}`, { mode: 0o755 });
  writeFileSync(at("version"), version);
  return {
    folder,
    /** Switches `offline`, `crash` or `stubborn` on or off. */
    set: (mode, isOn = true) => (isOn ? writeFileSync(at(mode), "") : rmSync(at(mode))),
    /** The pid, arguments and environment of each run so far. */
    runs: () =>
      existsSync(at("runs"))
        ? readFileSync(at("runs"), "utf8")
            .split("\n")
            .filter(Boolean)
            .map((line) => JSON.parse(line))
        : [],
  };
}
