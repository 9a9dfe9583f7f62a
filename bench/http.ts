import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { MCP_ENV, MCP_PATH } from "../contract/mcp.ts";
import { listen } from "../infra/rehearsal/http.ts";

const START_ATTEMPTS = 300;

/** Posts JSON and gives the body of a 200. Not `fetch`, whose own cost would hide differences. */
export function post(url: string, headers: Record<string, string>, body: string): Promise<string> {
  const json = {
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
  };
  return new Promise((resolve, reject) => {
    request(url, { method: "POST", headers: { ...json, ...headers } }, (response) => {
      const chunks: Buffer[] = [];
      response.on("data", (chunk) => chunks.push(chunk));
      response.on("end", () => {
        const text = Buffer.concat(chunks).toString();
        if (response.statusCode === 200) resolve(text);
        else reject(new Error(`${response.statusCode}: ${text}`));
      });
    })
      .on("error", reject)
      .end(body);
  });
}

export const LIST_TOOLS = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" });

export interface McpServer {
  listTools(): Promise<string>;
  /** Gives the answer unparsed, a tool's refusal included. */
  call(tool: string, args: object): Promise<string>;
  /** Throws unless the search finds something, so that a refusal is never timed as an answer. */
  search(args: object): Promise<void>;
  stop(): Promise<void>;
}

/** Runs `serve` of birdgate or of birdclaw, which take the same settings. */
export async function serve([program = "", ...args]: string[], home: string): Promise<McpServer> {
  const spare = await listen(() => {});
  await spare.close();
  const url = spare.url + MCP_PATH;
  const token = randomBytes(32).toString("hex");
  const child = spawn(program, [...args, "serve", "--port", String(spare.port)], {
    stdio: "ignore",
    env: {
      PATH: process.env.PATH,
      BIRDCLAW_HOME: home,
      [MCP_ENV.token]: token,
      [MCP_ENV.publicUrl]: url,
      [MCP_ENV.rateBurst]: "1000000",
    },
  });
  const exited = once(child, "exit");
  const send = (body: string): Promise<string> =>
    post(url, { authorization: `Bearer ${token}` }, body);

  const server: McpServer = {
    listTools: () => send(LIST_TOOLS),
    call: (name, input) =>
      send(
        JSON.stringify({
          jsonrpc: "2.0",
          id: 1,
          method: "tools/call",
          params: { name, arguments: input },
        }),
      ),
    async search(input) {
      const answer = await server.call("search_tweets", input);
      if (!answer.includes('"items":[{')) throw new Error(`Nothing found: ${answer.slice(0, 300)}`);
    },
    async stop() {
      child.kill();
      await exited;
    },
  };
  for (let attempt = 1; ; attempt++) {
    try {
      await server.listTools();
      return server;
    } catch (error) {
      if (attempt < START_ATTEMPTS && child.exitCode === null) await sleep(100);
      else throw await server.stop().then(() => error);
    }
  }
}
