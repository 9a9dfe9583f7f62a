import type { CloudflareApi } from "../cloudflare/api.ts";
import { type Inventory, takeInventory } from "../resources/inventory.ts";
import type { Change } from "../resources/resource.ts";
import { hasSecret } from "../resources/service-token.ts";
import { openSite } from "../resources/site.ts";
import type { Deployment } from "../state.ts";
import { planChanges } from "./converge.ts";

export interface ClientStatus {
  name: string;
  clientId: string;
  expiresAt: string | null;
  /** False while the token is suspended in the dashboard. `deploy` leaves it so. */
  enabled: boolean;
  hasSecret: boolean;
}

export interface Survey {
  /** What `deploy` would do. For a finished deployment, each is drift. */
  changes: Change[];
  /** What `deploy` will not touch, and cannot go on beside. Each names its fix. */
  conflicts: string[];
  /** The clients that have a token on Cloudflare. */
  clients: ClientStatus[];
}

/** Compares a deployment with Cloudflare. It only reads, there and on this machine. */
export async function surveyDeployment(api: CloudflareApi, deployment: Deployment) {
  return survey(await takeInventory(openSite(api, deployment)));
}

export async function survey({ resources, clients }: Inventory): Promise<Survey> {
  const conflicts = [];
  for (const resource of resources) conflicts.push(...(await resource.conflicts()));
  return {
    changes: planChanges(resources),
    conflicts,
    clients: clients.flatMap(({ name, slot, token: { current } }) =>
      current
        ? {
            name,
            clientId: current.client_id,
            expiresAt: current.expires_at ?? null,
            enabled: current.enabled !== false,
            hasSecret: hasSecret(slot, current),
          }
        : [],
    ),
  };
}
