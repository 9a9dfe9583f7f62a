/** What birdclaw's CLI, or an older birdgate, cannot do, told from its complaint. */
import { errorMessage } from "../../contract/errors.ts";
import { BirdclawCliError } from "./exec.ts";

const FIX =
  "The birdgate that came with this plugin can. To use it, unset BIRDCLAW_BIN and, for birdclaw's data, run `npx birdgate import birdclaw` in the agent's project.";

const LACKS = {
  thread: [
    /unknown command/,
    "birdclaw cannot show a conversation. birdgate can, after `npx birdgate import birdclaw` in the agent's project.",
  ],
  count: [/unknown command/, `This CLI cannot count posts. ${FIX}`],
  sort: [
    /unknown option\W+sort|'--sort <\w+>' argument/i,
    `This CLI cannot list posts in that order. ${FIX}`,
  ],
} as const;

/** Throws the error again, in plain words when it says that the CLI lacks the feature. */
export function explainLack(feature: keyof typeof LACKS, cause: unknown): never {
  const [complaint, explanation] = LACKS[feature];
  if (!complaint.test(errorMessage(cause))) throw cause;
  throw new BirdclawCliError("failed", explanation, "", { cause });
}

export function lacksOption(error: unknown, name: string): boolean {
  return new RegExp(`unknown option\\W+${name}`, "i").test(errorMessage(error));
}
