/** The child process behind `/api/birdclaw/*`. It only reads. */
import type { PostsPage } from "../../contract/api/browse.ts";
import { BirdgateError } from "../../contract/errors.ts";
import type { Inbox, InboxKind } from "../../contract/triage.ts";
import type { SearchRequest } from "../../contract/tweets.ts";
import { answerQueries } from "../queries/answer.ts";
import { matchRanges } from "../search/highlight.ts";
import { type Account, listAccounts } from "../store/accounts.ts";
import { explainFailure } from "../store/failures.ts";
import { openStore, type Store } from "../store/open.ts";
import { NO_STATS, readActivity, readStats } from "../store/stats.ts";
import { createTweetReader } from "../store/tweet-reader.ts";
import type { View } from "../store/views.ts";
import { readInbox } from "../triage/inbox.ts";

export type ApiQueries = ReturnType<typeof createQueries>;

const NO_POSTS: PostsPage = { items: [], hasMore: false, nextCursor: null, notes: [] };
const NO_ITEMS: Inbox = { items: [], stats: { total: 0, openai: 0, heuristic: 0 } };

function createQueries(dbPath: string) {
  /** Opens anew each time, since an import can create the database or change its default account. */
  function read<T>(use: (store: Store, account: Account) => T): T | null {
    const store = openStore(dbPath, "read");
    try {
      const [account] = listAccounts(store);
      return account ? use(store, account) : null;
    } catch (error) {
      throw explainFailure(error, dbPath);
    } finally {
      store.close();
    }
  }

  return {
    account: (_: null) =>
      read((_store, { handle, displayName, isDemo }) => ({ handle, displayName, isDemo })),

    stats: (_: null) => read(readStats) ?? NO_STATS,

    activity: (view: View) => read((store, account) => readActivity(store, account, view)) ?? [],

    inbox: (request: { kind: InboxKind; limit: number }) =>
      read((store, account) => readInbox(store, account, request)) ?? NO_ITEMS,

    posts(request: SearchRequest): PostsPage {
      const { query } = request;
      const page = read((store, account) => createTweetReader(store, account).search(request));
      if (!page) return NO_POSTS;
      const items = page.items.map((tweet) => ({
        ...tweet,
        matches: query === undefined ? [] : matchRanges(tweet.text, query),
      }));
      return { ...page, items };
    },

    thread({ id, limit }: { id: string; limit: number }) {
      const thread = read((store, account) => createTweetReader(store, account).thread(id, limit));
      if (!thread) throw new BirdgateError("tweet_not_found", "The archive holds no posts yet.");
      return thread;
    },
  };
}

const [dbPath] = process.argv.slice(2);
if (!dbPath) throw new Error("Expected a database.");
answerQueries(createQueries(dbPath));
