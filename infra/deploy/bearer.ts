import { randomBytes } from "node:crypto";
import { MIN_TOKEN_BYTES } from "../../contract/mcp.ts";
import { requireDeployment, saveDeployment } from "../state.ts";
import { withDeploymentLock } from "./lock.ts";

export function newBearer(): string {
  return randomBytes(MIN_TOKEN_BYTES).toString("base64url");
}

/** Only the origin checks the bearer, so Cloudflare is not called. Gives the clients affected. */
export function rotateBearer(rootDir: string): Promise<string[]> {
  return withDeploymentLock(rootDir, async () => {
    const deployment = requireDeployment(rootDir);
    saveDeployment(rootDir, { ...deployment, bearer: newBearer() });
    return deployment.clients.map(({ name }) => name);
  });
}
