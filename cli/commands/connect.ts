import { Argument, type Command } from "commander";
import { APP_NAMES, APPS, type AppName } from "../../infra/clients/config.ts";
import { type ConnectionOptions, prepareConnection } from "../../infra/clients/connection.ts";
import { requireDeployment } from "../../infra/state.ts";
import { resolveHome } from "../../origin/home.ts";
import { note, respond, wantsJson } from "../output.ts";

export function define(command: Command): void {
  command
    .addArgument(new Argument("<app>", "the MCP client to configure").choices(APP_NAMES))
    .option("--client <name>", "whose service token to use (default: the app's name, or `default`)")
    .option("--inline", "put the secrets in the configuration, and not in a file beside it")
    .addHelpText(
      "after",
      "\nclaude.ai and ChatGPT cannot send these credentials. See `birdgate deploy --oauth`.",
    )
    .action((app: AppName, options: ConnectionOptions) => {
      const { rootDir } = resolveHome();
      const connection = prepareConnection(rootDir, requireDeployment(rootDir), app, options);
      // Only the configuration goes to stdout, so that it can be piped to a file or the clipboard.
      const advise = wantsJson(command) ? () => {} : note;
      advise(
        `For ${APPS[app].title}, as client "${connection.client}". Add to ${connection.file}:\n`,
      );
      respond(command, connection, ({ config }) => config);
      advise(`\n${connection.steps.join("\n")}`);
    });
}
