import type { CloudflareApi } from "../cloudflare/api.ts";
import { openSite, type Site } from "../resources/site.ts";
import { type Deployment, saveDeployment } from "../state.ts";
import type { OnChange } from "./converge.ts";

/** What every command that changes Cloudflare works with. */
export interface Session {
  rootDir: string;
  api: CloudflareApi;
  /** Told about each change once it is made. */
  onChange?: OnChange;
}

/** Shown a plan before anything changes. It declines by throwing. */
export type Review<Plan> = (plan: Plan) => void | Promise<void>;

export function openSavingSite({ api, rootDir }: Session, deployment: Deployment): Site {
  return openSite(api, deployment, (changed) => saveDeployment(rootDir, changed));
}
