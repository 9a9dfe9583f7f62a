/** What the Worker expects of its deployment, and how it marks the answers that are its own. */

export interface WorkerVars {
  /** The only hostname that is served. */
  MCP_HOSTNAME: string;
  ACCESS_TEAM_DOMAIN: string;
  ACCESS_AUD: string;
  /** Client IDs of service tokens, separated by commas. Empty admits none. */
  ALLOWED_CLIENT_IDS: string;
  /** Addresses that may come in through OAuth, separated by commas. Empty admits none. */
  ALLOWED_EMAILS?: string;
  /** The second hostname, and its service token. Set these or the VPC binding, never both. */
  ORIGIN_HOSTNAME?: string;
  ORIGIN_CLIENT_ID?: string;
  ORIGIN_CLIENT_SECRET?: string;
  /** How long a request may take, upload and answer together. */
  DEADLINE_MS?: string;
}

/** The Workers VPC service that leads to the origin. */
export const VPC_BINDING = "ORIGIN";
export const RATE_LIMIT_BINDING = "RATE_LIMITER";

/** Carries a `WorkerRefusal`. It is absent from every answer that came from the origin. */
export const WORKER_REFUSAL_HEADER = "x-birdgate-refusal";

export type WorkerRefusal =
  | "misconfigured"
  | "not_found"
  | "jwt_missing"
  | "jwt_invalid"
  | "keys_unavailable"
  | "not_allowed"
  | "rate_limited"
  | "body_too_large"
  | "body_incomplete"
  | "origin_unreachable"
  | "origin_timeout"
  | "internal_error";
