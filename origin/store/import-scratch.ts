/**
 * What an import must remember about each post. It is kept in temporary tables, which SQLite holds
 * on disk, so that memory stays flat. Both classes work inside `write`.
 */
import type { Statement } from "better-sqlite3";
import type { Store } from "./open.ts";
import type { Collection, TweetRecord } from "./records.ts";
import { visible } from "./views.ts";

export interface ImportCounts {
  /** Own posts and reposts that can be read: not deleted, and not replaced by an edit. */
  tweets: number;
  likes: number;
  bookmarks: number;
  dmConversations: number;
  dmMessages: number;
}

export interface ImportDetails {
  /** Posts, likes, bookmarks and messages that the database did not have. */
  added: number;
  /** Own posts whose full text was joined to their tweet. */
  longPosts: number;
  /** Own posts that are kept, but hidden. */
  superseded: number;
  deleted: number;
  /** Timeline posts, mentions and context, which no X export has. */
  otherPosts: number;
}

/** Counts what an import held, each thing once however many files repeat it. */
export class Census {
  readonly #store: Store;
  readonly #addTweet: Statement<[string, bigint, Collection]>;
  readonly #addMessage: Statement<[string, bigint, string]>;

  constructor(store: Store) {
    store.exec(`
      CREATE TEMP TABLE seen_tweets (
        id INTEGER, account INTEGER, collection TEXT, PRIMARY KEY (id, account, collection)
      ) WITHOUT ROWID;
      CREATE TEMP TABLE seen_messages (
        id INTEGER, account INTEGER, conversation TEXT, PRIMARY KEY (id, account)
      ) WITHOUT ROWID`);
    this.#store = store;
    this.#addTweet = store.prepare("INSERT OR IGNORE INTO seen_tweets VALUES (?, ?, ?)");
    this.#addMessage = store.prepare("INSERT OR IGNORE INTO seen_messages VALUES (?, ?, ?)");
  }

  addTweet(account: bigint, collection: Collection, id: string): void {
    this.#addTweet.run(id, account, collection);
  }

  addMessage(account: bigint, conversationId: string, id: string): void {
    this.#addMessage.run(id, account, conversationId);
  }

  /** Ends the count. */
  totals(): ImportCounts & Omit<ImportDetails, "added" | "longPosts"> {
    const count = (where: string) => `count(*) FILTER (WHERE ${where})`;
    const own = "collection = 'authored'";
    const totals = this.#store
      .prepare<[], ReturnType<Census["totals"]>>(`
        SELECT ${count(`${own} AND ${visible("tweets")}`)} AS tweets,
               ${count("collection = 'likes'")} AS likes,
               ${count("collection = 'bookmarks'")} AS bookmarks,
               (SELECT count(DISTINCT account || ' ' || conversation) FROM seen_messages) AS dmConversations,
               (SELECT count(*) FROM seen_messages) AS dmMessages,
               ${count(`${own} AND superseded_by IS NOT NULL AND NOT is_deleted`)} AS superseded,
               ${count(`${own} AND is_deleted`)} AS deleted,
               ${count("collection IN ('timeline', 'mentions', 'context')")} AS otherPosts
        FROM seen_tweets CROSS JOIN tweets USING (id)`)
      .safeIntegers(false)
      .get();
    if (!totals) throw new Error("An aggregate gave no row.");
    this.#store.exec("DROP TABLE seen_tweets; DROP TABLE seen_messages");
    return totals;
  }
}

export interface LongPost {
  /** Not the tweet's id, but one issued just before it. */
  id: string;
  createdAt: number;
  text: string;
  urls: string[];
}

/** 200 ms, in the units of an id. A long post's own id comes some 20 ms before its tweet's. */
export const LONG_POST_ID_GAP = 200 * 2 ** 22;
/** A long post and its tweet bear the same second, or neighbouring ones. */
const NEARBY_MS = 2000;
/** X posts a thread of at most 25 at once. */
const MAX_NEARBY = 100;

/** Enough of a long post to tell whether a tweet is its short form. */
export interface Shelved {
  id: bigint;
  opening: string;
}

/** Long posts that wait for their tweet. */
export class LongPostShelf {
  readonly #store: Store;
  readonly #add: Statement<[string, number, string, string]>;
  readonly #nearby: Statement<[number, number], Shelved>;
  readonly #offer: Statement<{ id: bigint; tweetId: bigint; tweet: string }>;
  readonly #take: Statement<[], { post: string; tweet: string | null }>;
  #isEmpty = true;

  constructor(store: Store) {
    store.exec(`
      CREATE TEMP TABLE long_posts (
        id INTEGER PRIMARY KEY, created_at INTEGER, opening TEXT, tweet_id INTEGER, post TEXT, tweet TEXT
      );
      CREATE INDEX temp.long_posts_by_time ON long_posts (created_at)`);
    this.#store = store;
    this.#add = store.prepare(
      "REPLACE INTO long_posts (id, created_at, opening, post) VALUES (?, ?, ?, ?)",
    );
    this.#nearby = store.prepare(
      `SELECT id, opening FROM long_posts WHERE created_at BETWEEN ? AND ? LIMIT ${MAX_NEARBY}`,
    );
    this.#offer = store.prepare(`
      UPDATE long_posts SET tweet_id = :tweetId, tweet = :tweet
      WHERE id = :id AND (tweet_id IS NULL
        OR (:tweetId < id, abs(:tweetId - id)) <= (tweet_id < id, abs(tweet_id - id)))`);
    this.#take = store.prepare(
      "DELETE FROM long_posts WHERE id = (SELECT min(id) FROM long_posts) RETURNING post, tweet",
    );
  }

  add(post: LongPost, opening: string): void {
    this.#add.run(post.id, post.createdAt, opening, JSON.stringify(post));
    this.#isEmpty = false;
  }

  near(time: number): Shelved[] {
    if (this.#isEmpty) return [];
    return this.#nearby.all(time - NEARBY_MS, time + NEARBY_MS);
  }

  /** Of the tweets offered to it, a long post keeps the one whose id comes next after its own. */
  offer({ id }: Shelved, tweet: TweetRecord): void {
    this.#offer.run({ id, tweetId: BigInt(tweet.id), tweet: JSON.stringify(tweet) });
  }

  /** Empties the shelf, giving each long post with the tweet that it kept, unless a nearer one did. */
  *drain(): Generator<{ post: LongPost; tweet: TweetRecord | null }> {
    this.#store.exec(`
      UPDATE long_posts SET tweet = NULL WHERE id IN (
        SELECT id FROM (
          SELECT id, row_number() OVER (
            PARTITION BY tweet_id ORDER BY tweet_id < id, abs(tweet_id - id)) AS place
          FROM long_posts)
        WHERE place > 1)`);
    for (let row = this.#take.get(); row; row = this.#take.get()) {
      yield { post: JSON.parse(row.post), tweet: JSON.parse(row.tweet ?? "null") };
    }
    this.#isEmpty = true;
  }

  close(): void {
    this.#store.exec("DROP TABLE long_posts");
  }
}
