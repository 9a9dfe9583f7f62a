/** Walks OAuth discovery as claude.ai and ChatGPT do, up to the login, which needs a person. */
import { z } from "zod";
import { parseJson } from "../../contract/json.ts";
import { publicUrl } from "../state.ts";
import type { Target } from "./closed.ts";
import { fail, pass, redeploy, type Verdict } from "./finding.ts";
import { probe } from "./probe.ts";

const resourceSchema = z.object({
  resource: z.string(),
  authorization_servers: z.tuple([z.url()], z.url()),
});
const serverSchema = z.object({
  registration_endpoint: z.string().optional(),
  code_challenge_methods_supported: z.array(z.string()).default([]),
});

export async function checkOAuthDiscovery({ deployment, fetch }: Target): Promise<Verdict> {
  const url = publicUrl(deployment);
  const ownOrigins = [deployment.hostname, deployment.cloudflare.teamDomain].map(
    (host) => `https://${host}`,
  );
  const broken = (message: string) =>
    fail({
      layer: "oauth",
      message,
      fix: `${redeploy(deployment)}, then remove the connector and add it again: it keeps its old registration.`,
    });

  /** The addresses come from the answers, and only this deployment's own are followed. */
  async function read<T>(address: string, schema: z.ZodType<T>): Promise<T | undefined> {
    if (!URL.canParse(address) || !ownOrigins.includes(new URL(address).origin)) return undefined;
    return schema.safeParse(parseJson((await probe(fetch, address, {}, "GET")).body)).data;
  }

  const challenge = (await probe(fetch, url)).headers.get("www-authenticate") ?? "";
  const metadataUrl = /resource_metadata="([^"]+)"/.exec(challenge)?.[1];
  if (!metadataUrl)
    return broken("Access's refusal has no OAuth challenge, so no login can start.");

  const metadata = await read(metadataUrl, resourceSchema);
  if (!metadata)
    return broken("The OAuth resource metadata is not JSON on this hostname or its team's.");
  // Clients send this back as the `resource` parameter (RFC 8707), without which Access refuses.
  if (![url, ownOrigins[0]].includes(metadata.resource.replace(/\/$/, ""))) {
    return broken(
      `The OAuth metadata names another \`resource\` than ${url}, so authorization fails.`,
    );
  }

  const serverUrl = new URL(
    "/.well-known/oauth-authorization-server",
    metadata.authorization_servers[0],
  );
  const server = await read(serverUrl.href, serverSchema);
  if (!server)
    return broken(
      "The authorization server's metadata is not JSON on this hostname or its team's.",
    );
  if (!server.registration_endpoint) return broken("OAuth clients cannot register themselves.");
  if (!server.code_challenge_methods_supported.includes("S256")) {
    return broken("The authorization server does not offer PKCE, which MCP clients require.");
  }
  return pass("oauth", "Discovery works. The login itself needs a browser, and was not tried.");
}
