import { setTimeout as sleep } from "node:timers/promises";
import { BirdgateError, errorMessage } from "../../contract/errors.ts";
import { VERSION } from "../../contract/version.ts";
import { type Call, unanswered } from "./failure.ts";

const DEFAULT_BASE_URL = "https://api.cloudflare.com/client/v4";
const LOOPBACK_HOSTS = ["127.0.0.1", "[::1]", "localhost"];
const CALL_TIMEOUT_MS = 60_000;
const MAX_ATTEMPTS = 5;
const FIRST_BACKOFF_MS = 500;
/** As long as Cloudflare blocks an account that has passed its limit. */
const MAX_WAIT_MS = 300_000;

export interface TransportOptions {
  /** Told about each wait before another attempt. */
  onWait?: (message: string) => void;
  wait?: (ms: number) => Promise<unknown>;
  fetch?: (request: Request) => Promise<Response>;
}

export interface Answer {
  status: number;
  headers: Headers;
  text: string;
}

/** Gives the function that sends a call, and tries it again for as long as that is safe. */
export function createTransport(env: NodeJS.ProcessEnv, options: TransportOptions) {
  const { onWait, wait = sleep, fetch = globalThis.fetch } = options;
  const token = readToken(env);
  const baseUrl = readBaseUrl(env);

  async function attempt({ method, path, body }: Call): Promise<Answer> {
    const isJson = body !== undefined && !(body instanceof FormData);
    const response = await fetch(
      new Request(`${baseUrl}${path}`, {
        method,
        headers: {
          authorization: `Bearer ${token}`,
          "user-agent": `birdgate/${VERSION}`,
          ...(isJson && { "content-type": "application/json" }),
        },
        body: isJson ? JSON.stringify(body) : body,
        redirect: "manual",
        signal: AbortSignal.timeout(CALL_TIMEOUT_MS),
      }),
    );
    return { status: response.status, headers: response.headers, text: await response.text() };
  }

  return async function send(call: Call): Promise<Answer> {
    for (let attempts = 1; ; attempts++) {
      const isLast = attempts === MAX_ATTEMPTS;
      // A POST that failed may still have made something. Only a 429 proves that it did not.
      const mayRepeat = !isLast && call.method !== "POST";
      let waitMs = FIRST_BACKOFF_MS * 2 ** (attempts - 1);
      let reason: string;
      try {
        const answer = await attempt(call);
        if (!(answer.status === 429 ? !isLast : answer.status >= 500 && mayRepeat)) return answer;
        waitMs = retryAfterMs(answer.headers) ?? waitMs;
        reason = `HTTP ${answer.status}`;
      } catch (error) {
        reason = errorMessage(error instanceof Error && error.cause ? error.cause : error);
        if (!mayRepeat) throw unanswered(call, reason, error);
      }
      onWait?.(`Cloudflare's API: ${reason}. Trying again in ${Math.ceil(waitMs / 1000)} s.`);
      await wait(waitMs);
    }
  };
}

function retryAfterMs(headers: Headers): number | undefined {
  const seconds = headers.get("retry-after") ?? "";
  return /^\d+$/.test(seconds) ? Math.min(Number(seconds) * 1000, MAX_WAIT_MS) : undefined;
}

function readToken(env: NodeJS.ProcessEnv): string {
  const token = env.CLOUDFLARE_API_TOKEN?.trim();
  if (!token) {
    throw new BirdgateError(
      "cloudflare_token_missing",
      "Set CLOUDFLARE_API_TOKEN to a Cloudflare API token. `birdgate deploy --help` lists the " +
        "permissions that it needs.",
    );
  }
  // Checked here, because the error that `fetch` gives for a bad header quotes its value.
  if (/^[!-~]+$/.test(token)) return token;
  throw new BirdgateError(
    "cloudflare_token_invalid",
    "CLOUDFLARE_API_TOKEN holds a space or another character that no token has. Copy it again.",
  );
}

function readBaseUrl(env: NodeJS.ProcessEnv): string {
  const text = env.CLOUDFLARE_API_BASE_URL?.trim() || DEFAULT_BASE_URL;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  const isLocal = url?.protocol === "http:" && LOOPBACK_HOSTS.includes(url.hostname);
  if (url && (url.protocol === "https:" || isLocal)) {
    return `${url.origin}${url.pathname.replace(/\/+$/, "")}`;
  }
  throw new BirdgateError(
    "cloudflare_base_url",
    "CLOUDFLARE_API_BASE_URL must be an https URL, or http on this machine, since the API token " +
      "is sent there.",
  );
}
