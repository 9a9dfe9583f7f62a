/** The child process behind `/mcp`. It is bound to one account for life, and only reads posts. */
import { errorCode } from "../../contract/errors.ts";
import type { SearchRequest } from "../../contract/tweets.ts";
import { answerQueries } from "../queries/answer.ts";
import { findAccount } from "../store/accounts.ts";
import { openStore, type Store } from "../store/open.ts";
import { createTweetReader, type TweetReader } from "../store/tweet-reader.ts";

export type McpQueries = ReturnType<typeof createQueries>;

function createQueries(dbPath: string, accountId: string) {
  let opened: TweetReader | undefined;
  const reader = () => (opened ??= openReader(dbPath, accountId));
  return {
    search: (request: SearchRequest) => reader().search(request),
    thread: (input: { idOrUrl: string; limit: number }) =>
      reader().thread(input.idOrUrl, input.limit),
    breadth: (input: { request: SearchRequest; cap: number }) =>
      reader().breadth(input.request, input.cap),
  };
}

function openReader(dbPath: string, accountId: string): TweetReader {
  let store: Store | undefined;
  try {
    store = openStore(dbPath, "read");
    return createTweetReader(store, findAccount(store, accountId));
  } catch (cause) {
    store?.close();
    // These errors name paths and other accounts, so they must not pass as fit for a client.
    throw Object.assign(new Error("Cannot open the archive.", { cause }), {
      code: errorCode(cause),
    });
  }
}

const [dbPath, accountId] = process.argv.slice(2);
if (!dbPath || !accountId) throw new Error("Expected a database and an account id.");
answerQueries(createQueries(dbPath, accountId));
