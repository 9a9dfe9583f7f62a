/** The queries about posts, declared once for MCP and the API. None can reach a message or a write. */
import { countPosts } from "../store/read/count/count.ts";
import type { Scope } from "../store/read/scope.ts";
import { measureBreadth, searchPosts } from "../store/read/search.ts";
import { readThread } from "../store/read/thread.ts";
import type { Offer } from "./messages.ts";

export const POST_QUERIES = {
  search: searchPosts,
  count: countPosts,
  thread: readThread,
  breadth: measureBreadth,
} satisfies ScopedQueries;

export type PostQueries = typeof POST_QUERIES;

/** Queries by name. Each reads one scope, and takes one input. */
export type ScopedQueries = Record<string, (scope: Scope, input: never, offer: Offer) => unknown>;

/** The same queries as a pool's client sees them: the child process supplies the scope. */
export type Unscoped<Queries extends ScopedQueries> = {
  [Name in keyof Queries]: (input: Parameters<Queries[Name]>[1]) => ReturnType<Queries[Name]>;
};

/** Gives each query its scope through `read`, which is called anew for every question. */
export function withScope<Queries extends ScopedQueries>(
  queries: Queries,
  read: (work: (scope: Scope) => unknown, input: never) => unknown,
  wrap: (scope: Scope, value: unknown) => unknown = (_, value) => value,
): Unscoped<Queries> {
  const bound = Object.entries(queries).map(([name, query]) => [
    name,
    (input: never, offer: Offer) =>
      read((scope) => {
        const value = query(scope, input, (lesser) => offer(wrap(scope, lesser)));
        return wrap(scope, value);
      }, input),
  ]);
  return Object.fromEntries(bound);
}
