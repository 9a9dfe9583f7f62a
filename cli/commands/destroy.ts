import type { Command } from "commander";
import { type DestroyPlan, destroy, planDestroy } from "../../infra/deploy/destroy.ts";
import { parseHostname } from "../../infra/deploy/input.ts";
import { renderDestroyPlan } from "../deploy/render.ts";
import {
  addReviewOptions,
  askToProceed,
  openSession,
  type ReviewOptions,
  showPlan,
} from "../deploy/session.ts";
import { respond } from "../output.ts";

export function define(command: Command): void {
  addReviewOptions(command)
    .argument("[hostname]", "needed only when the deployment's state file is lost")
    .addHelpText(
      "after",
      "\nNeeds CLOUDFLARE_API_TOKEN, as for `deploy`. The archive is never touched.",
    )
    .action(async (typed: string | undefined, options: ReviewOptions) => {
      const hostname = typed === undefined ? undefined : parseHostname(typed);
      const session = openSession();
      if (options.dryRun) {
        const plan = await planDestroy(session, hostname);
        return respond(command, { ok: true, applied: false, ...plan }, renderDestroyPlan);
      }
      const plan = await destroy(session, hostname, async (proposed) => {
        showPlan(command, renderDestroyPlan(proposed));
        if (!isIdle(proposed)) await askToProceed(options, `Remove ${proposed.hostname}?`);
      });
      respond(command, { ok: true, applied: true, ...plan }, renderOutcome);
    });
}

function isIdle({ changes, removesState }: DestroyPlan): boolean {
  return changes.length === 0 && !removesState;
}

function renderOutcome(plan: DestroyPlan): string {
  if (isIdle(plan)) return "Nothing was changed.";
  return (
    `\nThe deployment of ${plan.hostname} is removed. Cloudflare keeps its certificate, under ` +
    "SSL/TLS > Edge Certificates.\nIf you installed the service, run `birdgate service uninstall`."
  );
}
