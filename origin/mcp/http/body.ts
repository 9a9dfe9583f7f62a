import type { IncomingMessage } from "node:http";
import { finished } from "node:stream";
import { isFields } from "../../../contract/json.ts";
import { MAX_BODY_BYTES, RPC_ERROR } from "../../../contract/mcp.ts";
import { type Guard, refuse } from "./guard.ts";

export function jsonPostOnly(): Guard {
  return async function jsonPostOnly(c, next) {
    if (c.req.method !== "POST") {
      return refuse(c, "method", 405, "Use POST. There are no sessions and no event stream.", {
        headers: { allow: "POST" },
      });
    }
    if (!/^application\/json\s*(?:;|$)/i.test(c.req.header("content-type") ?? "")) {
      return refuse(c, "media_type", 415, "Content-Type must be application/json.");
    }
    return next();
  };
}

/** Reads the body, which must be one JSON object: a batch would be many requests charged as one. */
export function singleMessage(): Guard {
  const utf8 = new TextDecoder("utf-8", { fatal: true });
  return async function singleMessage(c, next) {
    const body = await readBody(c.env.incoming, c.var.expired);
    if (body === "too_large") {
      return refuse(c, "body_size", 413, `A request may hold at most ${MAX_BODY_BYTES} bytes.`);
    }
    if (body === "unfinished" || body.length === 0) {
      return refuse(c, "body_missing", 400, "The request's body is missing or was cut short.");
    }

    let message: unknown;
    try {
      message = JSON.parse(utf8.decode(body));
    } catch {
      // The parser's own message quotes the body.
      return refuse(c, "json", 400, "The body is not JSON in UTF-8.", { code: RPC_ERROR.parse });
    }
    if (!isFields(message)) {
      return refuse(c, "batch", 400, "Send one JSON-RPC object a request. Batches are refused.", {
        code: RPC_ERROR.invalidRequest,
      });
    }
    c.set("message", message);
    return next();
  };
}

/** Stops listening without destroying the stream, so that a refusal can still be sent. */
async function readBody(
  incoming: IncomingMessage,
  expired: Promise<void>,
): Promise<Buffer | "too_large" | "unfinished"> {
  if (Number(incoming.headers["content-length"]) > MAX_BODY_BYTES) return "too_large";
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    const settle = (outcome: Buffer | "too_large" | "unfinished") => {
      incoming.off("data", collect);
      resolve(outcome);
    };
    const collect = (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes > MAX_BODY_BYTES) settle("too_large");
      else chunks.push(chunk);
    };
    finished(incoming.on("data", collect), (error) => {
      settle(error ? "unfinished" : Buffer.concat(chunks));
    });
    expired.then(() => settle("unfinished"));
  });
}
