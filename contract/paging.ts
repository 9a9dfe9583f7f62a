import type { Cursor, SearchPage, SearchRequest, Tweet } from "./tweets.ts";

/** The first `count` posts of a page, with the cursor that continues after them. */
export function cutPage(page: SearchPage, request: SearchRequest, count: number): SearchPage {
  const last = page.items[count - 1];
  if (!last || page.items.length === count) return page;
  const items = page.items.slice(0, count);
  return { ...page, items, hasMore: true, nextCursor: cursorAfter(last, request) };
}

function cursorAfter({ id, createdAt }: Tweet, { about, sort }: SearchRequest): Cursor | null {
  if (about !== undefined) return { untilId: id };
  return sort === "relevance" ? null : { ...(createdAt && { until: createdAt }), untilId: id };
}
