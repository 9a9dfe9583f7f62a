import { randomUUID } from "node:crypto";
import { Hono } from "hono";
import { z } from "zod";
import {
  byId,
  demand,
  drop,
  guardedBy,
  hex,
  jsonBody,
  ok,
  page,
  Refusal,
  replace,
} from "./protocol.ts";

const rule = z.strictObject({
  hostname: z.string().optional(),
  path: z.string().optional(),
  service: z.string().regex(/^(http_status:\d{3}|https?:\/\/[^/]+)$/, "a service has no path"),
  originRequest: z.looseObject({}).default({}),
});

const configuration = z.strictObject({
  config: z.strictObject({
    ingress: z
      .array(rule)
      .min(1)
      .refine(
        (rules) => !rules.at(-1).hostname && !rules.at(-1).path,
        "the last rule must match all",
      ),
  }),
});

const service = z.strictObject({
  name: z.string().regex(/^[\w-]+$/),
  type: z.literal("http"),
  http_port: z.int().nullable().default(null),
  https_port: z.int().nullable().default(null),
  host: z.strictObject({ ipv4: z.ipv4(), network: z.strictObject({ tunnel_id: z.uuid() }) }),
});

export const liveTunnels = (state) => state.tunnels.filter((tunnel) => !tunnel.deleted_at);

export function tunnelRoutes(state) {
  const app = new Hono();
  const tunnelOf = (c) => byId(liveTunnels(state), c.req.param("id"));
  const shown = ({ secret, config, isConnectorRunning, ...tunnel }) => ({
    ...tunnel,
    status: tunnel.connections.length > 0 ? "healthy" : "inactive",
  });

  app.use(guardedBy("Cloudflare Tunnel"));
  app.get("/", (c) => {
    const tunnels = c.req.query("is_deleted") === "false" ? liveTunnels(state) : state.tunnels;
    return page(c, tunnels.map(shown), ["name"]);
  });
  app.post("/", async (c) => {
    const body = await jsonBody(
      c,
      z.strictObject({ name: z.string(), config_src: z.literal("cloudflare") }),
    );
    if (liveTunnels(state).some(({ name }) => name === body.name)) {
      throw new Refusal(409, 1013, "You already have a tunnel with this name");
    }
    const blank = { deleted_at: null, connections: [], config: null, isConnectorRunning: false };
    state.tunnels.push({ id: randomUUID(), ...body, ...blank, secret: hex(32) });
    return ok(shown(state.tunnels.at(-1)));
  });
  app.get("/:id/token", (c) => {
    demand(c, "Cloudflare Tunnel Write");
    const { id, secret } = tunnelOf(c);
    return ok(btoa(JSON.stringify({ a: state.accountId, t: id, s: secret })));
  });
  app.get("/:id/configurations", (c) => ok({ source: "cloudflare", config: tunnelOf(c).config }));
  app.put("/:id/configurations", async (c) => {
    const { config } = await jsonBody(c, configuration);
    tunnelOf(c).config = { ...config, "warp-routing": { enabled: false } };
    return ok({ source: "cloudflare", config: tunnelOf(c).config });
  });
  app.delete("/:id/connections", (c) => {
    // A connector that still runs is back at once.
    if (!tunnelOf(c).isConnectorRunning) tunnelOf(c).connections = [];
    return ok(null);
  });
  app.delete("/:id", (c) => {
    const tunnel = tunnelOf(c);
    if (tunnel.connections.length > 0) {
      throw new Refusal(400, 1022, "Cannot delete a tunnel with active connections");
    }
    if (state.vpcServices.some(({ host }) => host.network.tunnel_id === tunnel.id)) {
      throw new Refusal(400, 1023, "A VPC service uses this tunnel");
    }
    tunnel.deleted_at = new Date().toISOString();
    return ok(shown(tunnel));
  });
  return app;
}

export function vpcRoutes(state) {
  const app = new Hono();
  const serviceOf = (c) => byId(state.vpcServices, c.req.param("id"), "service_id");
  async function read(c) {
    const body = await jsonBody(c, service);
    if (!liveTunnels(state).some(({ id }) => id === body.host.network.tunnel_id)) {
      throw new Refusal(400, 5101, "No such tunnel");
    }
    return body;
  }

  app.use(guardedBy("Connectivity Directory", "Admin"));
  app.get("/", (c) => page(c, state.vpcServices));
  app.post("/", async (c) => {
    state.vpcServices.push({ service_id: randomUUID(), ...(await read(c)) });
    return ok(state.vpcServices.at(-1));
  });
  app.put("/:id", async (c) =>
    ok(replace(state.vpcServices, serviceOf(c), await read(c), ["service_id"])),
  );
  app.delete("/:id", (c) => {
    const found = serviceOf(c);
    const bindings = state.workers.flatMap(({ metadata }) => metadata.bindings);
    if (bindings.some(({ service_id }) => service_id === found.service_id)) {
      throw new Refusal(400, 5102, "A Worker is bound to this service");
    }
    drop(state.vpcServices, found);
    return ok(null);
  });
  return app;
}
