/** What `birdgate/plugin` exports. The names are those of `@elizaos/plugin-birdclaw`. */
export { clampLimit } from "../contract/api/params.ts";
export {
  parseCounts,
  parseInboxItems,
  parseTransport,
  parseTweets,
  summarizeSyncPayload,
} from "../contract/api/parse.ts";
export {
  BIRDCLAW_DIGEST_PERIODS,
  BIRDCLAW_INBOX_KINDS,
  BIRDCLAW_RESOURCES,
  BIRDCLAW_SYNC_COLLECTIONS,
  type BirdclawCounts,
  type BirdclawDigestPeriod,
  type BirdclawDigestResult,
  type BirdclawInboxItem,
  type BirdclawInboxKind,
  type BirdclawInboxOptions,
  type BirdclawResource,
  type BirdclawStatusInfo,
  type BirdclawSyncCollection,
  type BirdclawSyncResult,
  type BirdclawTransport,
  type BirdclawTweet,
} from "../contract/api/types.ts";
export { birdclawAction } from "./action/action.ts";
export {
  type BirdclawCountOptions,
  type BirdclawSearchOptions,
  buildInboxArgs,
  buildSearchArgs,
} from "./command/args.ts";
export {
  BirdclawCliError,
  type BirdclawCliErrorKind,
  type BirdclawExec,
  type BirdclawExecOptions,
  type BirdclawExecResult,
  defaultBirdclawExec,
  runBirdclawJson,
  runBirdclawText,
} from "./command/exec.ts";
export { type BirdclawHostConfig, birdclawRequested } from "./enablement.ts";
export { birdclawRoutes } from "./http/routes.ts";
export { birdclawPlugin, birdclawPlugin as default } from "./plugin.ts";
export { BirdclawService, type BirdclawServiceOptions } from "./service.ts";
