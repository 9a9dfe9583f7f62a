/** How clients are named, by the deployment that admits them and by the rules that limit them. */

/** Short and plain, since it becomes part of token names, file names and commands. */
export const CLIENT_NAME = /^[a-z0-9][a-z0-9-]{0,39}$/;

/** The name of every caller that has no other. */
export const LOCAL_CLIENT = "local";

/** In the home. `deploy` writes it, and the origin reads the clients' names from it. */
export const DEPLOYMENT_FILE = "birdgate-deployment.json";

/** Why the owner's rules refused a tool call, as the log and `doctor` name it. */
export const RULES_REFUSALS = [
  "paused",
  "scope_expired",
  "daily_limit",
  "rules_unreadable",
  "client_unidentified",
] as const;
export type RulesRefusal = (typeof RULES_REFUSALS)[number];

/** The key in such a result's `_meta` that holds the reason. */
export const REFUSAL_META = "birdgate/refusal";
