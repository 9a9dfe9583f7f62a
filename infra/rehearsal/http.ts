/** The plumbing of the stand-ins. It is `node:http` because `fetch` cannot choose its Host. */
import { once } from "node:events";
import {
  createServer,
  type IncomingMessage,
  type OutgoingHttpHeaders,
  type RequestListener,
  request,
  type ServerResponse,
} from "node:http";
import type { AddressInfo } from "node:net";
import { pipeline } from "node:stream";
import { errorMessage } from "../../contract/errors.ts";

export const LOOPBACK = "127.0.0.1";

export interface Listener {
  /** With no path. */
  url: string;
  port: number;
  close(): Promise<void>;
}

export async function listen(handler: RequestListener): Promise<Listener> {
  const server = createServer(handler).listen(0, LOOPBACK);
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  return {
    url: `http://${LOOPBACK}:${port}`,
    port,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

export function sendText(
  response: ServerResponse,
  status: number,
  text: string,
  headers: OutgoingHttpHeaders = {},
): void {
  response
    .writeHead(status, { "content-type": "text/plain", "cache-control": "no-store", ...headers })
    .end(text);
}

/** Passes a request to a loopback port as it stands, headers and all, and its answer back. */
export function relay(incoming: IncomingMessage, response: ServerResponse, port: number): void {
  const { method, url: path, headers } = incoming;
  const onward = request({ host: LOOPBACK, port, method, path, headers }, (answer) => {
    response.writeHead(answer.statusCode ?? 502, answer.headers);
    // A failure has already destroyed both ends, which is all that a proxy can do about it.
    pipeline(answer, response, () => {});
  });
  onward.on("error", (error) => {
    if (!response.headersSent) sendText(response, 502, `Bad gateway: ${errorMessage(error)}`);
  });
  response.on("close", () => {
    if (!onward.writableEnded || !response.writableEnded) onward.destroy();
  });
  incoming.pipe(onward);
}
