/** The configuration with which a client on this machine starts `birdgate mcp` for itself. */
import { MCP_ENV } from "../../contract/mcp.ts";
import { carriedSettings, ownCommand } from "../own-command.ts";
import { shellWord } from "../shell.ts";
import { APPS, type AppName, type LocalServer } from "./config.ts";

/** Taken from the owner's shell, when set. None is a secret. */
const CARRIED_SETTINGS = [MCP_ENV.account, MCP_ENV.tools, MCP_ENV.strictLimits];

export interface LocalConnection extends LocalServer {
  app: AppName;
  /** Where `config` goes. */
  file: string;
  config: string;
  /** A shell command that adds the same, for the apps that have one. */
  addCommand?: string;
  steps: string[];
}

/** Every path is absolute, since an app started from the dock has neither our PATH nor our folder. */
export function localConnection(
  rootDir: string,
  name: AppName,
  env: NodeJS.ProcessEnv,
  client?: string,
): LocalConnection {
  const { title, file, local, addLocal } = APPS[name];
  const [command, cli] = ownCommand(env);
  const server = {
    command,
    args: [cli, "mcp", ...(client ? ["--client", client] : [])],
    env: { BIRDCLAW_HOME: rootDir, ...carriedSettings(env, CARRIED_SETTINGS) },
  };
  const addCommand = addLocal?.(server).map(shellWord).join(" ");
  const steps = [
    ...(addCommand ? [`Or have ${title} add it, for every project:\n  ${addCommand}`] : []),
    `Restart ${title}, and ask it about your posts. If Node or birdgate moves, connect again.`,
  ];
  return { app: name, file, ...server, config: local(server), addCommand, steps };
}
