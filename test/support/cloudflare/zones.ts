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

const record = z.strictObject({
  type: z.enum(["A", "AAAA", "CNAME", "TXT"]),
  name: z.string(),
  content: z.string(),
  proxied: z.boolean().default(false),
  ttl: z.number(),
  comment: z.string().max(100).optional(),
});

export function addressRecord(state, name) {
  return state.dnsRecords.find((one) => one.name === name && /^(A|AAAA|CNAME)$/.test(one.type));
}

export function zoneRoutes(state) {
  const app = new Hono();
  // A zone that the token may not read is not refused, only left out.
  app.get("/", (c) =>
    page(c, state.permissions.includes("Zone Read") ? state.zones : [], ["name"]),
  );
  app.use("/:zone/*", (c, next) => byId(state.zones, c.req.param("zone")) && next());

  app.get("/:zone/bot_management", (c) => {
    demand(c, "Bot Management Read");
    return ok(state.botManagement);
  });

  app.get("/:zone/workers/routes", guardedBy("Workers Routes"), () => ok(state.routes));

  app.use("/:zone/dns_records/*", guardedBy("DNS"));
  app.get("/:zone/dns_records", (c) => {
    const exact = c.req.query("name.exact");
    return page(
      c,
      state.dnsRecords.filter(({ name }) => exact === undefined || name === exact),
    );
  });
  app.post("/:zone/dns_records", async (c) => {
    const body = await jsonBody(c, record);
    if (addressRecord(state, body.name)) {
      throw new Refusal(400, 81053, "An A, AAAA, or CNAME record with that host already exists.");
    }
    state.dnsRecords.push({ id: hex(16), ...body });
    return ok(state.dnsRecords.at(-1));
  });
  app.put("/:zone/dns_records/:id", async (c) => {
    const old = byId(state.dnsRecords, c.req.param("id"));
    return ok(replace(state.dnsRecords, old, await jsonBody(c, record)));
  });
  app.delete("/:zone/dns_records/:id", (c) => {
    drop(state.dnsRecords, byId(state.dnsRecords, c.req.param("id")));
    return ok({ id: c.req.param("id") });
  });
  return app;
}
