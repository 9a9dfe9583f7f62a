import type { Statement } from "better-sqlite3";
import { BirdgateError } from "../../contract/errors.ts";
import type { SearchPage, SearchRequest } from "../../contract/tweets.ts";
import { literal } from "../search/compile.ts";
import { parseDate } from "../search/dates.ts";
import { facet } from "../search/facets.ts";
import { parseQuery } from "../search/parse.ts";
import { invalidQuery } from "../search/query.ts";
import type { Account } from "./accounts.ts";
import { CLOCK_SLACK_MS, firstIdAt, MAX_ID, parseId, SNOWFLAKE_EPOCH_MS } from "./ids.ts";
import type { Store } from "./open.ts";
import { createPlanner, type Interval, type Planner, within } from "./search-plan.ts";
import { countInView } from "./stats.ts";
import type { TweetLookup } from "./tweet-lookup.ts";
import { held, VIEWS, type View, visible } from "./views.ts";

/** Ranking has to score every candidate, so it looks at only this many of the newest. */
const MAX_RANKED_MATCHES = 10_000;

/** All that is known of an undated post is that it is older than the first id with a time. */
const POSTED = `coalesce(t.created_at, iif(:timeMin IS NULL, ${SNOWFLAKE_EPOCH_MS}, NULL))`;

export interface Breadth {
  /** Matches in the whole index, whoever holds them. For a listing, the size of its source. */
  global: number;
  /** Matches for this account, resource and filters. For a listing, the size of its source. */
  scoped: number;
}

/** A post must be in every one of them. */
type Views = [View, ...View[]];

interface Search {
  views: Views;
  terms: string | undefined;
  /** SQL that a post `t` must pass, however it was found. */
  conditions: string;
  parameters: object;
}

export class TweetSearch {
  readonly #store: Store;
  readonly #account: Account;
  readonly #lookup: TweetLookup;
  readonly #plan: Planner;
  readonly #statements = new Map<string, Statement<object>>();

  constructor(store: Store, account: Account, lookup: TweetLookup) {
    this.#store = store;
    this.#account = account;
    this.#lookup = lookup;
    this.#plan = createPlanner(store, account);
  }

  page(request: SearchRequest): SearchPage {
    const isRanked = request.sort === "relevance";
    if (isRanked && request.untilId !== undefined) {
      throw invalidQuery("Relevance order has no cursor. Drop `untilId`, or sort by recent.");
    }
    const search = this.#prepare(request, viewsFor(request));
    const ranks = isRanked && search.terms !== undefined;
    const ids = ranks
      ? this.#mostRelevant(search, request.limit + 1)
      : this.#newest(search, request.limit + 1);

    const items = ids.slice(0, request.limit).flatMap((id) => this.#lookup(id) ?? []);
    const hasMore = ids.length > request.limit;
    const last = hasMore && !isRanked ? items.at(-1) : undefined;
    const nextCursor = last && {
      ...(last.createdAt && { until: last.createdAt }),
      untilId: last.id,
    };

    const notes: string[] = [];
    if (isRanked) notes.push(ranks ? RANKING_NOTE : NOTHING_TO_RANK_NOTE);
    if (items.length === 0 && this.#matchesElsewhere(request, search)) {
      notes.push(
        `Nothing in ${search.views.join(" and ")} matches, but resource "all" has matches.`,
      );
    }
    return { items, hasMore, nextCursor: nextCursor ?? null, notes };
  }

  /** How much a search touches. Counting stops at `cap`. */
  breadth(request: SearchRequest, cap: number): Breadth {
    const search = this.#prepare(request, viewsFor(request));
    if (search.terms === undefined) {
      const sizes = search.views.map((view) => countInView(this.#store, this.#account, view));
      const rows = Math.min(...sizes, cap);
      return { global: rows, scoped: rows };
    }
    const count = (source: string, parameters: object): number =>
      Number(
        this.#select(`SELECT count(*) FROM (SELECT 1 ${source} LIMIT +:cap)`, {
          ...parameters,
          cap: BigInt(cap),
        })[0],
      );
    return {
      global: count("FROM tweet_index (:match)", { match: search.terms }),
      scoped: count(fromIndex(search), search.parameters),
    };
  }

  #prepare(request: SearchRequest, views: Views): Search {
    const { key } = this.#account;
    const nowMs = Date.now();
    const universe = views.map((view) => literal(facet.scope(key, view))).join(" AND ");
    // Beside a cursor `until` does not filter, but a mistyped one is still a mistake.
    if (request.until !== undefined) parseDate(request.until, nowMs);
    const { terms, match, time, likes } = this.#plan(`(${universe})`, {
      query: request.query === undefined ? undefined : parseQuery(request.query, nowMs),
      since: request.since,
      until: request.untilId === undefined ? request.until : undefined,
      nowMs,
    });

    const [lowestId, highestId] = this.#idsDuring(time);
    const belowCursor = request.untilId === undefined ? MAX_ID : cursorId(request.untilId) - 1n;
    return {
      views,
      terms,
      conditions: `${within(POSTED, "time")} AND ${within("t.like_count", "likes")}
        AND (:includeReplies OR t.reply_to_id IS NULL)
        AND ${visible("t")} AND ${views.map((view) => held("t", view)).join(" AND ")}`,
      parameters: {
        account: key,
        match,
        lowestId,
        highestId: belowCursor < highestId ? belowCursor : highestId,
        timeMin: time.min,
        timeMax: time.max,
        likesMin: likes.min,
        likesMax: likes.max,
        includeReplies: request.includeReplies === false ? 0 : 1,
      },
    };
  }

  /** Both sources are in id order, so this stops as soon as it has enough. */
  #newest(search: Search, limit: number): bigint[] {
    const ids =
      search.terms === undefined
        ? listing(search)
        : `SELECT tweet_index.rowid ${fromIndex(search)}`;
    return this.#select(`${ids} ORDER BY 1 DESC LIMIT +:limit`, {
      ...search.parameters,
      limit: BigInt(limit),
    });
  }

  #mostRelevant(search: Search, limit: number): bigint[] {
    return this.#select(
      `SELECT id FROM (
         SELECT t.id, bm25(tweet_index) AS score ${fromIndex(search)}
         ORDER BY tweet_index.rowid DESC LIMIT ${MAX_RANKED_MATCHES})
       ORDER BY score, id DESC LIMIT +:limit`,
      { ...search.parameters, limit: BigInt(limit) },
    );
  }

  #matchesElsewhere(request: SearchRequest, { views }: Search): boolean {
    if (views.includes("all") || request.untilId !== undefined) return false;
    return this.#newest(this.#prepare(request, ["all"]), 1).length > 0;
  }

  /** Ids between which every post of that time lies, so that the index can seek to it. */
  #idsDuring({ min, max }: Interval): [bigint, bigint] {
    if (min === null && max === null) return [0n, MAX_ID];
    const lowest = min === null ? 0n : firstIdAt(min - CLOCK_SLACK_MS);
    const highest = max === null ? MAX_ID : firstIdAt(max + CLOCK_SLACK_MS + 1);
    const widened = (extreme: "min" | "max", id: bigint): bigint =>
      this.#select(
        `SELECT ${extreme}(:id, coalesce(${extreme}(id), :id))
         FROM tweets INDEXED BY tweets_off_the_clock
         WHERE abs(created_at - (id >> 22) - ${SNOWFLAKE_EPOCH_MS}) > ${CLOCK_SLACK_MS}
           AND created_at >= :min AND created_at < :max`,
        { id, min: min ?? -Infinity, max: max ?? Infinity },
      )[0] ?? id;
    return [widened("min", lowest), widened("max", highest)];
  }

  /** The one integer column of a statement. It is planned once, so long as a LIMIT has its `+`. */
  #select(sql: string, parameters: object): bigint[] {
    const statement = this.#statements.get(sql) ?? this.#store.prepare<object>(sql).pluck();
    this.#statements.set(sql, statement);
    return statement.all(parameters) as bigint[];
  }
}

const RANKING_NOTE = "Relevance order ranks at most the newest 10,000 matches, and has no cursor.";
const NOTHING_TO_RANK_NOTE = "There are no words to rank by, so these are the newest posts.";

function fromIndex({ conditions }: Search): string {
  return `FROM tweet_index CROSS JOIN tweets t ON t.id = tweet_index.rowid
    WHERE tweet_index MATCH :match AND tweet_index.rowid BETWEEN :lowestId AND :highestId
      AND ${conditions}`;
}

/**
 * With no words to look up, a B-tree reaches a date or a cursor much sooner than FTS5 does.
 * The `+` in the join keeps SQLite from moving one end of the range to `tweets`, and scanning.
 */
function listing({ views: [view], conditions }: Search): string {
  const inCollection = (collection: string): string => `
    SELECT h.tweet_id FROM holdings h CROSS JOIN tweets t ON t.id = +h.tweet_id
    WHERE h.account = +:account AND h.collection = '${collection}'
      AND h.tweet_id BETWEEN +:lowestId AND +:highestId AND ${conditions}`;
  return VIEWS[view].map(inCollection).join(" UNION ");
}

function viewsFor({ resource = "home", liked, bookmarked }: SearchRequest): Views {
  if (!liked && !bookmarked) return [resource];
  if (resource !== "home" && resource !== "all") {
    throw invalidQuery(
      `Likes and bookmarks are collections of their own, and cannot be combined with the resource "${resource}". Leave the resource out${resource === "authored" ? ", and add from:me to the query" : ""}.`,
    );
  }
  if (liked && bookmarked) return ["likes", "bookmarks"];
  return [liked ? "likes" : "bookmarks"];
}

function cursorId(untilId: string): bigint {
  const id = parseId(untilId);
  if (id !== undefined) return id;
  throw new BirdgateError(
    "invalid_cursor",
    "`untilId` is not a post's id. Use `nextCursor` as given.",
  );
}
