import type { SearchPage, SearchRequest, Thread } from "../../contract/tweets.ts";
import type { Account } from "./accounts.ts";
import type { Store } from "./open.ts";
import { createThreadReader } from "./thread.ts";
import { createTweetLookup } from "./tweet-lookup.ts";
import { type Breadth, TweetSearch } from "./tweet-search.ts";

export type { Breadth };

/** All that MCP is given: one account's posts. It has no way to write, or to read a DM. */
export interface TweetReader {
  search(request: SearchRequest): SearchPage;
  thread(idOrUrl: string, limit: number): Thread;
  breadth(request: SearchRequest, cap: number): Breadth;
}

export function createTweetReader(store: Store, account: Account): TweetReader {
  const lookup = createTweetLookup(store, account);
  const search = new TweetSearch(store, account, lookup);
  // Each answer comes from one snapshot, even while an import commits.
  return {
    search: store.transaction(search.page.bind(search)),
    thread: store.transaction(createThreadReader(store, account, lookup)),
    breadth: store.transaction(search.breadth.bind(search)),
  };
}
