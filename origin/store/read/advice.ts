/** What to tell a reader whose search found nothing, so that it is not taken for "never said". */
import type { PostFilters } from "../../../contract/tweets.ts";
import { countUpTo, type Selection, selectPosts } from "./selection.ts";

export function adviseOnEmpty({ scope, views }: Selection, filters: PostFilters): string[] {
  if (views.includes("all")) return [];
  const everywhere = { ...filters, resource: "all", liked: false, bookmarked: false } as const;
  return countUpTo(selectPosts(scope, everywhere), 1) > 0
    ? [`Nothing in ${views.join(" and ")} matches, but resource "all" has matches.`]
    : [];
}
