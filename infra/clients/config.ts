/** Each MCP client's configuration, in that client's own syntax. */
import { stringify as toToml } from "smol-toml";
import {
  CREDENTIAL_VARIABLES,
  type Credentials,
  requestHeaders,
  serviceTokenHeaders,
} from "./credentials.ts";

const SERVER_NAME = "birdgate";
/** Pinned, since npx would otherwise hand the secrets to whatever was published last. */
const MCP_REMOTE = "mcp-remote@0.15.1";
const ADD_FOR_USER = ["mcp", "add", "--scope", "user", SERVER_NAME];

export const APP_NAMES = [
  "codex",
  "claude-code",
  "claude-desktop",
  "cursor",
  "vscode",
  "gemini",
] as const;
export type AppName = (typeof APP_NAMES)[number];

/** A server that the client starts, and talks to over stdio. */
export interface LocalServer {
  command: string;
  args: string[];
  env: Record<string, string>;
}

export interface App {
  title: string;
  /** Where its configuration goes. */
  file: string;
  /** The command that starts it, if it takes secrets from its environment. */
  command?: string;
  /** Where it finds secrets that are not in its configuration. */
  secrets: "environment" | "header-file" | "prompt";
  byReference(url: string, headerFile: string): string;
  inline(url: string, credentials: Credentials): string;
  local(server: LocalServer): string;
  /** The app's own command for adding a local server to the user's settings. */
  addLocal?(server: LocalServer): string[];
}

export const APPS: Record<AppName, App> = {
  codex: {
    title: "Codex",
    file: "~/.codex/config.toml",
    command: "codex",
    secrets: "environment",
    byReference: (url) =>
      codex({
        url,
        bearer_token_env_var: CREDENTIAL_VARIABLES.bearer,
        env_http_headers: serviceTokenHeaders(CREDENTIAL_VARIABLES),
      }),
    inline: (url, credentials) => codex({ url, http_headers: requestHeaders(credentials) }),
    local: codex,
    addLocal: (server) => ["codex", "mcp", "add", SERVER_NAME, ...envThenCommand(server)],
  },
  "claude-code": {
    title: "Claude Code",
    file: ".mcp.json in your project",
    command: "claude",
    ...expandingVariables("", (url) => ({ type: "http", url })),
    local: (server) => mcpServers({ type: "stdio", ...server }),
    addLocal: (server) => ["claude", ...ADD_FOR_USER, ...envThenCommand(server)],
  },
  "claude-desktop": {
    title: "Claude Desktop",
    file: "claude_desktop_config.json (Settings > Developer > Edit Config)",
    secrets: "header-file",
    byReference: (url, headerFile) => mcpServers(mcpRemote(url, ["--header-file", headerFile])),
    inline: (url, credentials) => {
      // Through the environment, because other users can read a process's arguments.
      const headers = Object.entries(requestHeaders(credentials));
      const variable = (header: string) => header.toUpperCase().replaceAll("-", "_");
      const args = headers.flatMap(([name]) => ["--header", `${name}:\${${variable(name)}}`]);
      const env = Object.fromEntries(headers.map(([name, value]) => [variable(name), value]));
      return mcpServers({ ...mcpRemote(url, args), env });
    },
    local: mcpServers,
  },
  cursor: {
    title: "Cursor",
    file: "~/.cursor/mcp.json",
    command: "cursor",
    ...expandingVariables("env:", (url) => ({ url })),
    local: (server) => mcpServers({ type: "stdio", ...server }),
  },
  vscode: {
    title: "VS Code",
    file: ".vscode/mcp.json",
    // VS Code may leave a variable unexpanded in a header, but it always fills in an input.
    secrets: "prompt",
    byReference: (url) =>
      json({
        inputs: Object.values(CREDENTIAL_VARIABLES).map((id) => ({
          id,
          type: "promptString",
          description: `${SERVER_NAME}: ${id}`,
          password: true,
        })),
        ...vscodeServers(url, references("input:")),
      }),
    inline: (url, credentials) => json(vscodeServers(url, credentials)),
    local: (server) => json({ servers: { [SERVER_NAME]: { type: "stdio", ...server } } }),
  },
  gemini: {
    title: "Gemini CLI",
    file: "~/.gemini/settings.json",
    command: "gemini",
    ...expandingVariables("", (httpUrl) => ({ httpUrl })),
    local: mcpServers,
    addLocal: ({ command, args, env }) => [
      "gemini",
      ...ADD_FOR_USER,
      ...envFlags(env),
      command,
      "--",
      ...args,
    ],
  },
};

/** For the clients that list `mcpServers` and expand `${NAME}` in a header. */
function expandingVariables(
  prefix: string,
  locate: (url: string) => object,
): Pick<App, "secrets" | "byReference" | "inline"> {
  const inline = (url: string, credentials: Credentials) =>
    mcpServers({ ...locate(url), headers: requestHeaders(credentials) });
  return { secrets: "environment", inline, byReference: (url) => inline(url, references(prefix)) };
}

function references(prefix: string): Credentials {
  const { bearer, clientId, clientSecret } = CREDENTIAL_VARIABLES;
  const to = (name: string) => `\${${prefix}${name}}`;
  return { bearer: to(bearer), clientId: to(clientId), clientSecret: to(clientSecret) };
}

function envFlags(env: LocalServer["env"]): string[] {
  return Object.entries(env).flatMap(([name, value]) => ["--env", `${name}=${value}`]);
}

function envThenCommand({ command, args, env }: LocalServer): string[] {
  return [...envFlags(env), "--", command, ...args];
}

function codex(server: object): string {
  return toToml({ mcp_servers: { [SERVER_NAME]: server } }).trim();
}

function mcpRemote(url: string, args: string[]) {
  return { command: "npx", args: ["-y", MCP_REMOTE, url, "--transport", "http-only", ...args] };
}

function vscodeServers(url: string, credentials: Credentials) {
  return {
    servers: { [SERVER_NAME]: { type: "http", url, headers: requestHeaders(credentials) } },
  };
}

function mcpServers(server: object): string {
  return json({ mcpServers: { [SERVER_NAME]: server } });
}

function json(value: object): string {
  return JSON.stringify(value, null, 2);
}
