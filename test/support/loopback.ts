import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { afterAll } from "vitest";

const servers = [];

afterAll(() => {
  for (const server of servers) server.close().closeAllConnections();
});

/** Serves JSON on loopback until the test file ends. `answer` gives `{status?, headers?, body}`. */
export async function serveJson(answer) {
  const server = createServer(async (request, response) => {
    // A client that a test has killed may not have finished its request.
    const sent = await json(request).catch(() => undefined);
    if (sent === undefined) return response.destroy();
    const { status = 200, headers, body } = await answer(sent, request);
    return response.writeHead(status, headers).end(JSON.stringify(body));
  });
  servers.push(server);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}
