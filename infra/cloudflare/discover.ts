import { z } from "zod";
import { BirdgateError } from "../../contract/errors.ts";
import type { Deployment } from "../state.ts";
import { type CloudflareApi, unless } from "./api.ts";
import { workersSubdomainMissing, zeroTrustMissing } from "./failure.ts";

const zoneSchema = z.object({
  id: z.string(),
  name: z.string(),
  status: z.string(),
  account: z.object({ id: z.string() }),
});

/**
 * Finds the zone, account and team that a hostname belongs to. The zone leads to the account, so
 * no `/user` call is made, and account tokens work as well as user tokens.
 */
export async function discover(
  api: CloudflareApi,
  hostname: string,
): Promise<Deployment["cloudflare"]> {
  const zone = await findZone(api, hostname);
  const organization = await unless(
    "cloudflare_not_found",
    api.get(
      `/accounts/${zone.account.id}/access/organizations`,
      z.object({ auth_domain: z.string().nullish() }).nullable(),
    ),
  );
  if (!organization?.auth_domain) throw zeroTrustMissing();
  return {
    accountId: zone.account.id,
    zoneId: zone.id,
    zoneName: zone.name,
    teamDomain: organization.auth_domain,
  };
}

/** An account that has never opened Workers would refuse the upload, after most else was made. */
export async function requireWorkersSubdomain(
  api: CloudflareApi,
  accountId: string,
): Promise<void> {
  const schema = z.object({ subdomain: z.string().nullish() }).nullable();
  const path = `/accounts/${accountId}/workers/subdomain`;
  const found = await unless("cloudflare_not_found", api.get(path, schema));
  if (!found?.subdomain) throw workersSubdomainMissing();
}

async function findZone(api: CloudflareApi, hostname: string) {
  const labels = hostname.split(".");
  const inactive = [];
  // Longest name first, since a subdomain can be a zone of its own.
  for (let skip = 0; skip < labels.length - 1; skip++) {
    const name = labels.slice(skip).join(".");
    const listed = await api.list(`/zones?name=${name}`, zoneSchema);
    const zones = listed.filter((zone) => zone.name === name);
    const active = zones.find((zone) => zone.status === "active");
    if (active) return active;
    inactive.push(...zones);
  }
  const [zone] = inactive;
  if (zone) {
    throw new BirdgateError(
      "zone_inactive",
      `The zone ${zone.name} is ${zone.status}, and must be active. Point the domain's name ` +
        "servers at Cloudflare, wait until the dashboard shows it as active, and try again.",
    );
  }
  throw new BirdgateError(
    "zone_not_found",
    `The API token sees no zone that holds ${hostname}. Add the domain to Cloudflare, and give ` +
      'the token the permission "Zone Read" (Zone) for it.',
  );
}
