import type { SubdomainCreateParams } from "cloudflare/resources/workers/scripts/subdomain";
import { z } from "zod";
import type { Body } from "../cloudflare/api.ts";
import { type Model, type Resource, reasonsWhere } from "./resource.ts";
import type { Site } from "./site.ts";

const subdomainSchema = z.object({ enabled: z.boolean(), previews_enabled: z.boolean().nullish() });

/** workers.dev and preview URLs reach the Worker without passing the hostname's Access application. */
export function workersDevModel(
  site: Site,
  worker: Resource,
): Model<z.infer<typeof subdomainSchema>> {
  const path = `${site.account}/workers/scripts/${site.marker}/subdomain`;
  const off: Body<SubdomainCreateParams> = { enabled: false, previews_enabled: false };
  const switchOff = () => site.api.post(path, off, subdomainSchema, { isRepeatable: true });
  return {
    kind: "workers.dev setting",
    name: "off, and previews off",
    isWanted: true,
    find: async () => (worker.current ? [await site.api.get(path, subdomainSchema)] : []),
    compare: ({ enabled, previews_enabled }) =>
      reasonsWhere([enabled, "workers.dev is on"], [previews_enabled, "preview URLs are on"]),
    create: switchOff,
    update: switchOff,
  };
}
