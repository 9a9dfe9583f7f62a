import { MAX_BODY_BYTES } from "../../contract/mcp.ts";
import type { Guard } from "../gate.ts";
import { refuse } from "../refuse.ts";

/** Takes the whole body first, so that a slow or endless upload never occupies the origin. */
export function readCappedBody(): Guard {
  return async function body(c, next) {
    let bytes: Uint8Array | "too_large";
    try {
      bytes = await read(c.req.raw);
    } catch (cause) {
      return refuse("body_incomplete", "The request body broke off.", { cause });
    }
    if (bytes === "too_large") {
      return refuse("body_too_large", `A request body may have at most ${MAX_BODY_BYTES} bytes.`);
    }
    // `fetch` throws on a GET or HEAD with a body, and only POST has a use for one.
    c.set("body", c.req.method === "POST" ? bytes : null);
    return next();
  };
}

async function read(request: Request): Promise<Uint8Array | "too_large"> {
  const declared = request.headers.get("content-length");
  if (declared === null) return readChunks(request.body);
  if (Number(declared) > MAX_BODY_BYTES) return "too_large";
  const bytes = await request.bytes();
  return bytes.length > MAX_BODY_BYTES ? "too_large" : bytes;
}

async function readChunks(stream: Request["body"]): Promise<Uint8Array | "too_large"> {
  const bytes = new Uint8Array(MAX_BODY_BYTES);
  let length = 0;
  for await (const chunk of stream ?? []) {
    if (length + chunk.length > MAX_BODY_BYTES) return "too_large";
    bytes.set(chunk, length);
    length += chunk.length;
  }
  return bytes.subarray(0, length);
}
