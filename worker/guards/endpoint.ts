import { MCP_PATH } from "../../contract/mcp.ts";
import type { Guard } from "../gate.ts";
import { refuse } from "../refuse.ts";

/** Compares the whole URL as text: a router would let `/%6dcp`, a port or an empty `?` through. */
export function requireEndpoint(): Guard {
  return async function endpoint(c, next) {
    if (c.req.url === c.get("settings").endpoint) return next();
    return refuse(
      "not_found",
      `Only ${MCP_PATH} is served: over HTTPS, on the deployed hostname, with no query.`,
    );
  };
}
