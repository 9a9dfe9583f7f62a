/** What the owner's page and API can ask: the queries about posts, and those for the owner alone. */

import type { AccountSummary, Overview, PostsPage } from "../../contract/api/browse.ts";
import type { WaitingPage } from "../../contract/api/inbox.ts";
import type { SearchRequest, ThreadRequest } from "../../contract/tweets.ts";
import { POST_QUERIES, type ScopedQueries, type Unscoped } from "../queries/post-queries.ts";
import { markHidden } from "../rules/marks.ts";
import { matchRanges } from "../search/highlight.ts";
import { type Account, listAccounts } from "../store/db/accounts.ts";
import type { View } from "../store/db/views.ts";
import { readActivity, readStats } from "../store/read/owner/stats.ts";
import type { Hiding, Scope } from "../store/read/scope.ts";
import { searchPosts } from "../store/read/search.ts";
import { readThread, readWholeThread } from "../store/read/thread.ts";
import { countInbox, type InboxRequest, readInbox } from "../triage/inbox.ts";
import type { AgentQueries } from "./agent-queries.ts";
import { readInsights } from "./insights.ts";
import { MESSAGE_QUERIES } from "./message-queries.ts";

/** An input is an object or nothing, since the account to read is added to it on its way. */
export const API_QUERIES = {
  ...POST_QUERIES,
  ...MESSAGE_QUERIES,
  posts: searchWithMatches,
  thread: (scope: Scope, request: ThreadRequest & { hiding: Hiding }) =>
    markHidden(scope, request.hiding, readThread(scope, request)),
  wholeThread: (scope: Scope, request: ThreadRequest & { hiding: Hiding }) =>
    markHidden(scope, request.hiding, readWholeThread(scope, request)),
  stats: readStats,
  insights: readInsights,
  activity: (scope: Scope, { view }: { view: View }) => readActivity(scope, view),
  inbox: readInbox,
  waiting: (scope: Scope, request: InboxRequest): WaitingPage => ({
    items: readInbox(scope, request).items,
    total: countInbox(scope, request),
  }),
  accounts: ({ store, account }: Scope): Pick<Overview, "account" | "accounts"> => ({
    account: summarize(account),
    accounts: listAccounts(store).map(summarize),
  }),
} satisfies ScopedQueries;

export type ApiQueries = Unscoped<typeof API_QUERIES> & AgentQueries;

function summarize({ id, handle, displayName, isDemo }: Account): AccountSummary {
  return { id, handle, displayName, isDemo };
}

function searchWithMatches(
  scope: Scope,
  { hiding, ...request }: SearchRequest & { hiding: Hiding },
): PostsPage {
  const { query } = request;
  const page = markHidden(scope, hiding, searchPosts(scope, request));
  const items = page.items.map((tweet) => ({
    ...tweet,
    matches: query === undefined ? [] : matchRanges(tweet.text, query),
  }));
  return { ...page, items };
}
