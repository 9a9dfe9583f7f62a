/** A run of `doctor` with what it asked and got. Bodies and credentials are never recorded. */
import { ACCESS_CLIENT_ID_HEADER } from "../../contract/access.ts";
import { parseJson } from "../../contract/json.ts";
import { ORIGIN_REFUSAL_HEADER } from "../../contract/mcp.ts";
import { VERSION } from "../../contract/version.ts";
import { WORKER_REFUSAL_HEADER } from "../../contract/worker-bindings.ts";
import { errorsOf } from "../cloudflare/failure.ts";
import type { Deployment } from "../state.ts";
import { type DoctorOptions, runDoctor } from "./doctor.ts";
import type { Finding } from "./finding.ts";
import { type Answer, type Fetch, isStream, noAnswer, readAnswer } from "./probe.ts";
import { createRedactor } from "./redact.ts";

const CREDENTIALS = { "service token": ACCESS_CLIENT_ID_HEADER, bearer: "authorization" };
const KEPT_HEADERS = ["content-type", "cf-mitigated", WORKER_REFUSAL_HEADER, ORIGIN_REFUSAL_HEADER];

interface Probe extends Pick<Answer, "status" | "from"> {
  request: string;
  sent: string[];
  headers: Record<string, string>;
}

interface ApiCall {
  request: string;
  status: number;
  errorCodes: number[];
}

export async function buildBugReport(options: DoctorOptions) {
  const checks: (Omit<Finding, "fix"> & { probes: Probe[] })[] = [];
  const probes: Probe[] = [];
  const apiCalls: ApiCall[] = [];
  let deployment: Deployment | undefined;

  const { ok } = await runDoctor({
    ...options,
    fetch: recordingProbes(options.fetch, probes),
    apiFetch: recordingApiCalls(apiCalls),
    onDeployment(saved) {
      deployment = saved;
    },
    onFinding(finding) {
      const { check, status, layer, message } = finding;
      checks.push({ check, status, layer, message, probes: probes.splice(0) });
      options.onFinding?.(finding);
    },
  });

  const redact = createRedactor(options.rootDir, deployment);
  const redactRequest = <T extends { request: string }>(one: T) => ({
    ...one,
    request: one.request.split("/").map(redact).join("/"),
  });
  return {
    ok,
    setup: {
      birdgate: VERSION,
      node: process.version,
      platform: `${process.platform} ${process.arch}`,
      upstream: deployment?.upstream,
      oauth: deployment && deployment.oauthEmails.length > 0,
    },
    checks: checks.map((one) => ({
      ...one,
      message: redact(one.message),
      probes: one.probes.map(redactRequest),
    })),
    apiCalls: apiCalls.map(redactRequest),
  };
}

function recordingProbes(fetch: Fetch, probes: Probe[]): Fetch {
  return async (url, init) => {
    const { origin, pathname } = new URL(url);
    const offered = new Headers(init?.headers);
    const record = ({ status, from, headers }: Pick<Answer, "status" | "from" | "headers">) =>
      probes.push({
        request: `${init?.method} ${origin}${pathname}`,
        sent: Object.entries(CREDENTIALS).flatMap(([what, name]) =>
          offered.has(name) ? what : [],
        ),
        status,
        from,
        headers: Object.fromEntries([...headers].filter(([name]) => KEPT_HEADERS.includes(name))),
      });
    try {
      const response = await fetch(url, init);
      const { status, headers } = response;
      // A stream need never end, so it is not read.
      if (isStream(response)) record({ status, headers, from: "unknown" });
      else record(await readAnswer(response.clone()));
      return response;
    } catch (error) {
      record(noAnswer(error));
      throw error;
    }
  };
}

function recordingApiCalls(calls: ApiCall[]) {
  return async (request: Request): Promise<Response> => {
    const path = new URL(request.url).pathname.replace(/^.*?(?=\/(accounts|zones)\b)/, "");
    const call: ApiCall = { request: `${request.method} ${path}`, status: 0, errorCodes: [] };
    calls.push(call);
    const response = await fetch(request);
    const errors = errorsOf(parseJson(await response.clone().text()));
    call.status = response.status;
    call.errorCodes = errors.flatMap(({ code }) => code ?? []);
    return response;
  };
}
