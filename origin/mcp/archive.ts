import { BirdgateError } from "../../contract/errors.ts";
import { MCP_ENV } from "../../contract/mcp.ts";
import type { SearchPage, SearchRequest, Thread } from "../../contract/tweets.ts";
import { startQueryPool } from "../queries/pool.ts";
import { type Account, findAccount } from "../store/accounts.ts";
import { type Store, withStore } from "../store/open.ts";
import type { Breadth } from "../store/tweet-reader.ts";
import type { McpQueries } from "./mcp.process.ts";
import type { ResultAccount } from "./schemas.ts";

/** All that `/mcp` can reach: one account's posts. There is no way here to a DM or to a write. */
export interface Archive {
  account: ResultAccount;
  search(request: SearchRequest): Promise<SearchPage>;
  thread(idOrUrl: string, limit: number): Promise<Thread>;
  breadth(request: SearchRequest, cap: number): Promise<Breadth>;
  close(): Promise<void>;
}

/** The account is chosen once, so a later import cannot change what is published. */
export async function openArchive(dbPath: string, selector: string | undefined): Promise<Archive> {
  const { id, handle } = await withStore(dbPath, "read", (store) => selectAccount(store, selector));
  const pool = await startQueryPool<McpQueries>({
    program: new URL(import.meta.resolve("#package/dist/mcp.process.js")),
    args: [dbPath, id],
  });
  return {
    account: { id, handle: `@${handle}` },
    search: (request) => pool.run("search", request),
    thread: (idOrUrl, limit) => pool.run("thread", { idOrUrl, limit }),
    breadth: (request, cap) => pool.run("breadth", { request, cap }),
    close: pool.close,
  };
}

function selectAccount(store: Store, selector: string | undefined): Account {
  try {
    return findAccount(store, selector);
  } catch (cause) {
    if (!(cause instanceof BirdgateError)) throw cause;
    const problem = selector ? `${MCP_ENV.account} is not valid.` : "MCP needs an account.";
    throw new BirdgateError(cause.code, `${problem} ${cause.message}`, { cause });
  }
}
