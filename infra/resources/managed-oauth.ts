import type { ApplicationCreateParams } from "cloudflare/resources/zero-trust/access/applications/applications";
import { z } from "zod";
import { reasonsWhere, sameMembers } from "./resource.ts";

/** Where Access may send a code after login: claude.ai and ChatGPT, and nowhere else. */
const REDIRECT_URIS = [
  "https://claude.ai/api/mcp/auth_callback",
  "https://claude.com/api/mcp/auth_callback",
  "https://chatgpt.com/connector_platform_oauth_redirect",
  "https://chatgpt.com/connector/oauth/*",
];

export const MANAGED_OAUTH: ApplicationCreateParams.SelfHostedApplication.OAuthConfiguration = {
  enabled: true,
  dynamic_client_registration: {
    enabled: true,
    allow_any_on_localhost: false,
    allow_any_on_loopback: false,
    allowed_uris: REDIRECT_URIS,
  },
};

export const oauthSchema = z.object({
  enabled: z.boolean().nullish(),
  dynamic_client_registration: z
    .object({
      enabled: z.boolean().nullish(),
      allow_any_on_localhost: z.boolean().nullish(),
      allow_any_on_loopback: z.boolean().nullish(),
      allowed_uris: z.array(z.string()).nullish(),
    })
    .nullish(),
});

export function compareOAuth(
  found: z.infer<typeof oauthSchema> | null | undefined,
  isWanted: boolean,
): string[] {
  // Once the object is there, `enabled` defaults to true.
  const isOn = found ? found.enabled !== false : false;
  if (isOn !== isWanted) return [`Managed OAuth is ${isOn ? "on" : "off"}`];
  if (!isOn) return [];
  const registration = found?.dynamic_client_registration;
  const allowsLocal = registration?.allow_any_on_localhost || registration?.allow_any_on_loopback;
  return reasonsWhere(
    [!registration?.enabled, "OAuth clients cannot register"],
    [
      allowsLocal || !sameMembers(registration?.allowed_uris ?? [], REDIRECT_URIS),
      "its OAuth redirect URIs are not those of claude.ai and ChatGPT",
    ],
  );
}
