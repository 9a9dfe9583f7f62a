/** Hands one admitted message to the MCP SDK, and gets plain JSON back in either protocol era. */
import {
  createMcpHandler,
  isLegacyRequest,
  METHOD_NOT_FOUND,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import type { Handler } from "hono";
import type { ServerFactory } from "../server.ts";
import type { McpEnv } from "./guard.ts";

/** Any other method is the client's own text, and is not logged. */
const LOGGED_METHODS = [
  "initialize",
  "notifications/initialized",
  "ping",
  "server/discover",
  "tools/call",
  "tools/list",
];

export function serveProtocol(createServer: ServerFactory): Handler<McpEnv> {
  return async (c) => {
    const { client, message } = c.var;
    const { facts } = c.env;
    facts.rpc = LOGGED_METHODS.find((method) => method === message.method) ?? "other";

    const request = protocolRequest(c.req.raw);
    const options = { parsedBody: message };
    // The SDK's own handler would answer the revisions before 2026-07-28 with an event stream.
    if (await isLegacyRequest(request, message)) {
      const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
      await createServer(client, facts).connect(transport);
      return transport.handleRequest(request, options);
    }
    if (message.method === "subscriptions/listen") return noSubscriptions(message.id);
    return createMcpHandler(() => createServer(client, facts), { legacy: "reject" }).fetch(
      request,
      options,
    );
  };
}

/**
 * The request without its credentials or its abort signal. It accepts an event stream, which the
 * SDK insists on although it will send none, so that `curl` works as it is.
 */
function protocolRequest({ url, headers }: Request): Request {
  const kept = new Headers({
    accept: "application/json, text/event-stream",
    "content-type": "application/json",
  });
  for (const name of ["mcp-protocol-version", "mcp-method", "mcp-name"]) {
    const value = headers.get(name);
    if (value !== null) kept.set(name, value);
  }
  return new Request(url, { method: "POST", headers: kept });
}

/** The SDK would open a stream, although we advertise nothing to subscribe to. */
function noSubscriptions(id: unknown): Response {
  const error = { code: METHOD_NOT_FOUND, message: "Method not found" };
  const echoed = typeof id === "string" || typeof id === "number" ? id : null;
  return Response.json({ jsonrpc: "2.0", error, id: echoed }, { status: 404 });
}
