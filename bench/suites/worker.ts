import { MCP_PATH } from "../../contract/mcp.ts";
import { RATE_LIMIT_BINDING, VPC_BINDING } from "../../contract/worker-bindings.ts";
import { type Listener, listen, relay, sendText } from "../../infra/rehearsal/http.ts";
import { startAccessTeam } from "../../infra/rehearsal/team.ts";
import { startWorkerd } from "../../infra/rehearsal/workerd.ts";
import { readWorkerConfig, workerUpload } from "../../infra/worker-config.ts";
import { LIST_TOOLS, post } from "../http.ts";
import { race } from "../measure.ts";
import { compare, heading } from "../report.ts";

const HOSTNAME = "mcp.birdgate.example";
const TEAM_DOMAIN = "bench.cloudflareaccess.com";
const AUDIENCE = "a".repeat(64);
const CLIENT_ID = `${"c".repeat(32)}.access`;
/** About one page of search results. */
const ANSWER = JSON.stringify({ result: "x".repeat(13_000) });

const passThrough = (first = ""): string => `export default {
  async fetch(request, env) {
    ${first}
    return env.${VPC_BINDING}.fetch("http://${HOSTNAME}${MCP_PATH}", request);
  },
};`;
/** miniflare plays this binding with a call to another Worker, so its cost is shown apart. */
const ASK_LIMITER = `await env.${RATE_LIMIT_BINDING}.limit({ key: "bench" });`;

/** The origin answers at once, so that nothing hides the Worker's own cost. */
export async function benchWorker(): Promise<void> {
  heading("The Worker");
  const team = await startAccessTeam(TEAM_DOMAIN);
  const origin = await listen((request, response) => {
    request.resume().on("end", () => sendText(response, 200, ANSWER));
  });
  const running: Pick<Listener, "close">[] = [team, origin];

  const config = readWorkerConfig();
  // Still asked on every request, but it must not refuse the benchmark.
  for (const { simple } of config.ratelimits) simple.limit = 1e9;
  const upload = workerUpload(
    {
      hostname: HOSTNAME,
      teamDomain: TEAM_DOMAIN,
      audience: AUDIENCE,
      clientIds: [CLIENT_ID],
      emails: [],
      upstream: { kind: "vpc", serviceId: "bench" },
    },
    config,
  );

  /** Each round has a new JWT, so the Worker's memory of verified ones never helps it. */
  async function start(variant: Partial<typeof upload>): Promise<() => Promise<string>> {
    const worker = await startWorkerd({
      upload: { ...upload, ...variant },
      hostname: HOSTNAME,
      originPort: origin.port,
      internet: (request, response) => relay(request, response, Number(new URL(team.keysUrl).port)),
    });
    running.push(worker);
    const headers = () => ({ authorization: "Bearer x", "cf-access-jwt-assertion": jwt });
    return () => post(worker.url + MCP_PATH, headers(), LIST_TOOLS);
  }

  let jwt = "";
  let issued = 0;
  try {
    const medianOf = await race(
      {
        ours: await start({}),
        "a pass-through": await start({ script: passThrough() }),
        "a pass-through that asks the rate limiter": await start({
          script: passThrough(ASK_LIMITER),
        }),
      },
      {
        rounds: 1000,
        warmUp: 300,
        before() {
          jwt = team.issue({ kind: "service", clientId: CLIENT_ID }, AUDIENCE, { nonce: issued++ });
        },
      },
    );
    for (const baseline of ["a pass-through", "a pass-through that asks the rate limiter"]) {
      compare({
        work: "A request, keys warm",
        ms: medianOf("ours"),
        baseline,
        baselineMs: medianOf(baseline),
        target: { atMost: 1.5 },
      });
    }
  } finally {
    for (const part of running.reverse()) await part.close();
  }
}
