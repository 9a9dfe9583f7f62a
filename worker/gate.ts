import type { MiddlewareHandler } from "hono";
import type { AccessIdentity } from "../contract/access.ts";
import type { RATE_LIMIT_BINDING, VPC_BINDING, WorkerVars } from "../contract/worker-bindings.ts";
import type { Settings } from "./settings.ts";

/** All optional, since nothing makes a deployment provide them. */
export type Bindings = Partial<
  WorkerVars & { [VPC_BINDING]: Fetcher; [RATE_LIMIT_BINDING]: RateLimit }
>;

export interface Gate {
  Bindings: Bindings;
  /** What each guard establishes for those after it. */
  Variables: {
    settings: Settings;
    caller: Caller;
    body: Uint8Array | null;
  };
}

export interface Caller {
  identity: AccessIdentity;
  jwt: string;
}

export type Guard = MiddlewareHandler<Gate>;
