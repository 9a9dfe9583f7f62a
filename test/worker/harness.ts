import { request } from "node:http";
import { buffer, text } from "node:stream/consumers";
import { afterAll } from "vitest";
import { listen, relay, sendText } from "../../infra/rehearsal/http.ts";
import { startAccessTeam } from "../../infra/rehearsal/team.ts";
import { startWorkerd } from "../../infra/rehearsal/workerd.ts";
import { workerUpload } from "../../infra/worker-config.ts";

export const HOSTNAME = "mcp.example.com";
export const AUDIENCE = "aud-of-this-deployment";
export const LAPTOP = { kind: "service", clientId: "laptop.access" };
export const PHONE = { kind: "service", clientId: "phone.access" };
export const OWNER = { kind: "user", email: "owner@example.com" };
export const RESULT = '{"jsonrpc":"2.0","id":1,"result":{}}';

export const UPSTREAMS = {
  vpc: { kind: "vpc", serviceId: "service" },
  hostname: {
    kind: "hostname",
    hostname: "origin.example.com",
    clientId: "worker.access",
    clientSecret: "worker-secret",
  },
};

const running = [];
afterAll(() => Promise.all(running.map((part) => part.close())));

/**
 * The built Worker in workerd, configured from wrangler.toml, in front of an origin that records
 * what reaches it. `vars` replaces or adds text bindings, and `null` removes any binding.
 */
export async function startGate({ upstream = UPSTREAMS.vpc, vars = {} } = {}) {
  const team = await startAccessTeam("team.cloudflareaccess.com");
  const gate = {
    team,
    reached: [],
    fetched: [],
    logs: [],
    answer: answerWith(200, RESULT),
    serveKeys: (incoming, response) =>
      relay(incoming, response, Number(new URL(team.keysUrl).port)),
    send,
    stopOrigin: () => origin.close(),
  };
  const origin = await listen(async (incoming, response) => {
    const { method, url, headers } = incoming;
    gate.reached.push({ method, url, headers, body: await buffer(incoming) });
    gate.answer(response);
  });

  const upload = workerUpload({
    hostname: HOSTNAME,
    teamDomain: team.teamDomain,
    audience: AUDIENCE,
    clientIds: [LAPTOP.clientId, PHONE.clientId],
    emails: [OWNER.email],
    upstream,
  });
  upload.metadata.bindings = [
    ...upload.metadata.bindings.filter(({ name }) => !(name in vars)),
    ...Object.entries(vars).flatMap(([name, text]) =>
      text === null ? [] : { type: "plain_text", name, text },
    ),
  ];
  const worker = await startWorkerd({
    upload,
    originPort: origin.port,
    log: (line) => gate.logs.push(line),
    internet(incoming, response) {
      const { host } = incoming.headers;
      gate.fetched.push(`${host}${incoming.url}`);
      if (host === team.teamDomain) gate.serveKeys(incoming, response);
      else if (host === upstream.hostname) relay(incoming, response, origin.port);
      else sendText(response, 530, "No such host.");
    },
  });
  running.push(team, origin, worker);

  /** A good request, but for what is given. `body` may be a function that writes it. */
  function send({
    url = `https://${HOSTNAME}/mcp`,
    method = "POST",
    as = LAPTOP,
    jwt = team.issue(as, AUDIENCE),
    headers = {},
    body = method === "POST" ? "{}" : undefined,
  } = {}) {
    return new Promise((resolve, reject) => {
      const outgoing = request(worker.url, {
        method,
        agent: false,
        // How miniflare is told the URL that the Worker should see.
        headers: {
          "mf-original-url": url,
          ...(jwt && { "cf-access-jwt-assertion": jwt }),
          ...headers,
        },
      });
      outgoing.on("error", reject).on("response", async (response) => {
        const { statusCode: status, headers } = response;
        const refusal = headers["x-birdgate-refusal"];
        resolve({ status, headers, refusal, body: await text(response) });
        outgoing.destroy();
      });
      if (typeof body === "function") body(outgoing);
      else outgoing.end(body);
    });
  }
  return gate;
}

export function answerWith(status, body, headers = {}) {
  return (response) =>
    response.writeHead(status, { "content-type": "application/json", ...headers }).end(body);
}
