/**
 * A run of `doctor` with what it asked and got. It records no body, credential or message: a message
 * can quote any name on this machine or on Cloudflare, and no pattern would find them all.
 */
import { ACCESS_CLIENT_ID_HEADER } from "../../contract/access.ts";
import { parseJson } from "../../contract/json.ts";
import { VERSION } from "../../contract/version.ts";
import { errorsOf } from "../cloudflare/failure.ts";
import type { Deployment } from "../state.ts";
import { type DoctorOptions, runDoctor } from "./doctor.ts";
import type { Finding } from "./finding.ts";
import { type Answer, type Fetch, isStream, noAnswer, readAnswer } from "./probe.ts";
import { redactHeaders, redactPath, redactUrl } from "./redact.ts";

const CREDENTIALS = { "service token": ACCESS_CLIENT_ID_HEADER, bearer: "authorization" };

interface Probe extends Pick<Answer, "status" | "from"> {
  request: string;
  sent: string[];
  headers: Record<string, string>;
  /** Such as ENOTFOUND. */
  networkError: string | undefined;
}

interface ApiCall {
  request: string;
  status: number;
  errorCodes: number[];
}

export async function buildBugReport(options: DoctorOptions) {
  const checks: (Pick<Finding, "check" | "status" | "layer" | "code"> & { probes: Probe[] })[] = [];
  const probes: Probe[] = [];
  const apiCalls: ApiCall[] = [];
  let deployment: Deployment | undefined;

  const { ok } = await runDoctor({
    ...options,
    fetch: recordingProbes(options.fetch, probes, () => deployment),
    apiFetch: recordingApiCalls(apiCalls),
    onDeployment(saved) {
      deployment = saved;
    },
    onFinding(finding) {
      const { check, status, layer, code } = finding;
      checks.push({ check, status, layer, code, probes: probes.splice(0) });
      options.onFinding?.(finding);
    },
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
    checks,
    apiCalls,
  };
}

function recordingProbes(
  fetch: Fetch,
  probes: Probe[],
  deployment: () => Deployment | undefined,
): Fetch {
  return async (url, init) => {
    const offered = new Headers(init?.headers);
    const record = ({ status, from, headers, message }: Omit<Answer, "body">) =>
      probes.push({
        request: `${init?.method} ${redactUrl(new URL(url), deployment())}`,
        sent: Object.entries(CREDENTIALS).flatMap(([what, name]) =>
          offered.has(name) ? what : [],
        ),
        status,
        from,
        headers: redactHeaders(headers),
        networkError: from === "nobody" ? /^[A-Z_]+$/.exec(message)?.[0] : undefined,
      });
    try {
      const response = await fetch(url, init);
      const { status, headers } = response;
      // A stream need never end, so it is not read.
      if (isStream(response)) record({ status, headers, from: "unknown", message: "" });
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
    const call: ApiCall = {
      request: `${request.method} ${redactPath(path)}`,
      status: 0,
      errorCodes: [],
    };
    calls.push(call);
    const response = await fetch(request);
    const errors = errorsOf(parseJson(await response.clone().text()));
    call.status = response.status;
    call.errorCodes = errors.flatMap(({ code }) => code ?? []);
    return response;
  };
}
