import type { DomainUpdateParams } from "cloudflare/resources/workers/domains";
import { z } from "zod";
import { recordConflict, routingRecords } from "./dns-record.ts";
import { type Model, reasonsWhere } from "./resource.ts";
import type { Site } from "./site.ts";
import { routeConflicts } from "./worker-routes.ts";

const domainSchema = z.object({
  id: z.string(),
  hostname: z.string(),
  service: z.string(),
  previews_enabled: z.boolean().nullish(),
});

type Domain = z.infer<typeof domainSchema>;

/** The step that makes the hostname reachable, and so the last one made and the first removed. */
export function customDomainModel(site: Site, isWorkerForeign: boolean): Model<Domain> {
  const { api, marker } = site;
  const { hostname, cloudflare } = site.deployment;
  const path = `${site.account}/workers/domains`;
  const isOurs = (domain: Domain) =>
    !isWorkerForeign && domain.service === marker && domain.hostname === hostname;
  let domains: Domain[] = [];

  // No `override_existing_*` flag is sent, so Cloudflare too refuses to take a name over.
  const body: Omit<DomainUpdateParams, "account_id"> = {
    hostname,
    service: marker,
    zone_id: cloudflare.zoneId,
  };
  const create = () => api.put(path, body, domainSchema);
  const remove = ({ id }: Domain) => api.delete(`${path}/${id}`);

  return {
    kind: "custom domain",
    name: hostname,
    isWanted: true,
    async find() {
      domains = await api.listUnpaged(path, domainSchema);
      return domains.filter(isOurs);
    },
    async conflicts() {
      const holder = domains.find((domain) => domain.hostname === hostname);
      const others = domains.filter((domain) => domain.service === marker && domain !== holder);
      return [
        ...(holder ? [] : await routingRecords(site, hostname)).map(recordConflict),
        ...reasonsWhere([
          holder && !isOurs(holder),
          `${hostname} already serves the Worker "${holder?.service}". Detach it, or choose ` +
            "another hostname.",
        ]),
        ...others.map(
          (domain) =>
            `The Worker is also attached to ${domain.hostname}, which birdgate's Access ` +
            "application does not cover. Remove that custom domain.",
        ),
        ...(await routeConflicts(site)),
      ];
    },
    compare: ({ previews_enabled }) => reasonsWhere([previews_enabled, "its previews are on"]),
    create,
    // The API documents no field that turns previews off, but a new domain starts without them.
    update: (domain) => remove(domain).then(create),
    remove,
  };
}
