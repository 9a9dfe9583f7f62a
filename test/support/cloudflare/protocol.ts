/** The envelope, paging and permission rules that all of the stand-in's routes share. */
import { randomBytes } from "node:crypto";
import { z } from "zod";

export class Refusal extends Error {
  constructor(status, code, message) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

export const hex = (bytes) => randomBytes(bytes).toString("hex");

export function ok(result, extra = {}) {
  return Response.json({ success: true, errors: [], messages: [], result, ...extra });
}

export function failure(status, code, message, headers = {}) {
  const body = { success: false, errors: [{ code, message }], messages: [], result: null };
  return Response.json(body, { status, headers });
}

/** One page of the items that match each of `filters` given in the query. */
export function page(c, items, filters = []) {
  const query = c.req.query();
  const matching = items.filter((item) =>
    filters.every((field) => query[field] === undefined || item[field] === query[field]),
  );
  const number = Number(query.page ?? 1);
  const size = Math.min(Number(query.per_page ?? 20), c.env.state.maxPageSize);
  const result = matching.slice((number - 1) * size, number * size);
  return ok(result, {
    result_info: {
      page: number,
      per_page: size,
      count: result.length,
      total_count: matching.length,
      total_pages: Math.ceil(matching.length / size),
    },
  });
}

/** As on Cloudflare, the refusal does not say which permission is missing. */
export function demand(c, ...anyOf) {
  if (!anyOf.some((permission) => c.env.state.permissions.includes(permission))) {
    throw new Refusal(403, 10000, "Authentication error");
  }
}

/** Middleware: reading takes either level of a permission group, and the rest takes `write`. */
export function guardedBy(group, write = "Write") {
  return (c, next) => {
    demand(c, `${group} ${write}`, ...(c.req.method === "GET" ? [`${group} Read`] : []));
    return next();
  };
}

export function valid(schema, value) {
  const parsed = schema.safeParse(value);
  if (!parsed.success) throw new Refusal(400, 10021, z.prettifyError(parsed.error));
  return parsed.data;
}

export async function jsonBody(c, schema) {
  if (!c.req.header("content-type")?.startsWith("application/json")) {
    throw new Refusal(415, 6003, "Expected application/json");
  }
  return valid(schema, await c.req.json());
}

export function byId(items, id, field = "id") {
  const item = items.find((candidate) => candidate[field] === id);
  if (!item) throw new Refusal(404, 7003, "No such object");
  return item;
}

export function drop(items, item) {
  items.splice(items.indexOf(item), 1);
}

/** A PUT keeps nothing of the old object but the fields in `kept`. */
export function replace(items, old, fields, kept = ["id"]) {
  const item = { ...Object.fromEntries(kept.map((field) => [field, old[field]])), ...fields };
  items[items.indexOf(old)] = item;
  return item;
}
