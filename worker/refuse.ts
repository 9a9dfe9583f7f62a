import { RPC_ERROR, refusal } from "../contract/mcp.ts";
import { WORKER_REFUSAL_HEADER, type WorkerRefusal } from "../contract/worker-bindings.ts";

const STATUS: Record<WorkerRefusal, number> = {
  misconfigured: 503,
  not_found: 404,
  // Not 401, which sends MCP clients into an OAuth flow that cannot help here.
  jwt_missing: 403,
  jwt_invalid: 403,
  keys_unavailable: 503,
  not_allowed: 403,
  rate_limited: 429,
  body_too_large: 413,
  body_incomplete: 408,
  origin_unreachable: 502,
  origin_timeout: 504,
  internal_error: 500,
};

interface Details {
  /** Goes to the log alone, and must hold nothing of the request. */
  cause?: unknown;
  headers?: Record<string, string>;
}

/** An answer of the Worker's own. The message is public, and says what to check. */
export function refuse(reason: WorkerRefusal, message: string, details: Details = {}): Response {
  const status = STATUS[reason];
  if (details.cause !== undefined) {
    console.warn(JSON.stringify({ status, reason, cause: String(details.cause) }));
  }
  return refusal(status, message, {
    code: status >= 500 ? RPC_ERROR.internal : RPC_ERROR.refused,
    headers: { [WORKER_REFUSAL_HEADER]: reason, ...details.headers },
  });
}
