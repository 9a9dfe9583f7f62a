import { choose, clampLimit } from "../../contract/api/params.ts";
import {
  BIRDCLAW_INBOX_KINDS,
  type BirdclawInboxOptions,
  type BirdclawSearchOptions as RouteSearchOptions,
} from "../../contract/api/types.ts";
import { RESOURCES, type Resource } from "../../contract/tweets.ts";

export interface BirdclawSearchOptions extends Omit<RouteSearchOptions, "resource"> {
  /** birdclaw has no `all`, and searches `home` instead. */
  resource?: Resource;
  /** ISO times. `since` is inclusive and `until` exclusive. */
  since?: string;
  until?: string;
}

export function buildSearchArgs(options: BirdclawSearchOptions = {}): string[] {
  // An argument cannot hold a NUL.
  const [query, about] = [options.query, options.about].map((text) =>
    text?.replaceAll("\0", " ").trim(),
  );
  return [
    ...["search", "tweets"],
    ...["--resource", choose("resource", RESOURCES, options.resource, "home")],
    ...(options.liked ? ["--liked"] : []),
    ...(options.bookmarked ? ["--bookmarked"] : []),
    ...(options.since ? [`--since=${options.since}`] : []),
    ...(options.until ? [`--until=${options.until}`] : []),
    ...(about ? [`--about=${about}`] : []),
    ...["--limit", String(clampLimit(options.limit)), "--json"],
    // After `--`, a query that starts with a dash is still a query.
    ...(query ? ["--", query] : []),
  ];
}

export function buildInboxArgs(options: BirdclawInboxOptions = {}): string[] {
  const kind = choose("kind", BIRDCLAW_INBOX_KINDS, options.kind, "mixed");
  return ["inbox", "--kind", kind, "--limit", String(clampLimit(options.limit)), "--json"];
}
