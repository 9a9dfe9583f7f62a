import type { SearchPage, SearchRequest } from "./tweets.ts";

/** The first `count` posts of a page, with the cursor that continues after them. */
export function cutPage(page: SearchPage, request: SearchRequest, count: number): SearchPage {
  const last = page.items[count - 1];
  if (!last || page.items.length === count) return page;
  const cursor = { ...(last.createdAt && { until: last.createdAt }), untilId: last.id };
  return {
    ...page,
    items: page.items.slice(0, count),
    hasMore: true,
    nextCursor: request.sort === "relevance" ? null : cursor,
  };
}
