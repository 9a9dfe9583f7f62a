import type { Command } from "commander";
import {
  addClient,
  type ClientSummary,
  listClients,
  revokeClient,
  rotateClient,
} from "../../infra/deploy/clients.ts";
import { parseClientName, parseGrace } from "../../infra/deploy/input.ts";
import { resolveHome } from "../../origin/home.ts";
import { RECONNECT_ADVICE } from "../deploy/render.ts";
import { openSession } from "../deploy/session.ts";
import { respond } from "../output.ts";
import { printableLine } from "../terminal.ts";

export function define(command: Command): void {
  command.addHelpText("after", "\nAll but `list` need CLOUDFLARE_API_TOKEN, as for `deploy`.");

  command
    .command("add")
    .description("Give a client a service token of its own")
    .argument("<name>", "such as codex or work-laptop")
    .action(async (typed: string) => {
      const name = parseClientName(typed);
      const { isNew } = await addClient(openSession(), name);
      respond(
        command,
        { ok: true, name, isNew },
        () =>
          `${name} ${isNew ? "now" : "already"} has a service token. For its configuration, run ` +
          `\`birdgate connect APP --client ${name}\`.`,
      );
    });

  command
    .command("list")
    .description("List the clients, without their secrets")
    .action(() => respond(command, listClients(resolveHome().rootDir), renderClients));

  command
    .command("rotate")
    .description("Replace a client's secret")
    .argument("<name>")
    .option("--grace <period>", "how long the old secret still works: 1h to 30d, or 0", "24h")
    .action(async (typed: string, options: { grace: string }) => {
      const [name, graceMs] = [parseClientName(typed), parseGrace(options.grace)];
      const { graceEndsAt } = await rotateClient(openSession(), name, graceMs);
      const old = graceEndsAt
        ? `works until ${graceEndsAt.slice(0, 16).replace("T", " ")} UTC`
        : "no longer works";
      respond(
        command,
        { ok: true, name, graceEndsAt },
        () =>
          `${name} has a new secret. The one before it ${old}. Any older one has stopped.\n${RECONNECT_ADVICE}`,
      );
    });

  command
    .command("revoke")
    .description("Lock one client out at once, and leave the others working")
    .argument("<name>")
    .action(async (typed: string) => {
      const name = parseClientName(typed);
      await revokeClient(openSession(), name);
      respond(
        command,
        { ok: true, name },
        () =>
          `${name} is revoked. It still knows the bearer, which opens nothing by itself; ` +
          "`birdgate token rotate` replaces that too.",
      );
    });
}

function renderClients(clients: ClientSummary[]): string {
  if (clients.length === 0) return "There are no clients. Add one with `birdgate client add NAME`.";
  const width = Math.max(...clients.map(({ name }) => name.length));
  return clients
    .map(({ name, clientId, expiresAt }) => {
      const expiry = expiresAt ? `expires ${expiresAt.slice(0, 10)}` : "does not expire";
      return `${printableLine(name).padEnd(width)}  ${printableLine(clientId)}  ${printableLine(expiry)}`;
    })
    .join("\n");
}
