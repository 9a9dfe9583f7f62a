/** What a client shows: Access's service token, and the origin's own bearer. */
export interface Credentials {
  bearer: string;
  clientId: string;
  clientSecret: string;
}

export const CREDENTIAL_VARIABLES: Credentials = {
  bearer: "BIRDCLAW_MCP_TOKEN",
  clientId: "CF_ACCESS_CLIENT_ID",
  clientSecret: "CF_ACCESS_CLIENT_SECRET",
};

export function serviceTokenHeaders({ clientId, clientSecret }: Omit<Credentials, "bearer">) {
  return { "CF-Access-Client-Id": clientId, "CF-Access-Client-Secret": clientSecret };
}

export function bearerHeader({ bearer }: Pick<Credentials, "bearer">) {
  return { Authorization: `Bearer ${bearer}` };
}

/** The three headers of every request. */
export function requestHeaders(credentials: Credentials): Record<string, string> {
  return { ...bearerHeader(credentials), ...serviceTokenHeaders(credentials) };
}

/** The variables that a configuration refers to, with their values. */
export function credentialEnvironment(credentials: Credentials): Record<string, string> {
  return {
    [CREDENTIAL_VARIABLES.bearer]: credentials.bearer,
    [CREDENTIAL_VARIABLES.clientId]: credentials.clientId,
    [CREDENTIAL_VARIABLES.clientSecret]: credentials.clientSecret,
  };
}
