import type { Author, Post, Tweet } from "../../contract/tweets.ts";
import type { Account } from "./accounts.ts";
import type { Store } from "./open.ts";
import type { Collection } from "./records.ts";
import type { TweetRow } from "./tweet-row.ts";
import { answered, held, visible } from "./views.ts";

interface ServedRow extends TweetRow {
  handle: string | null;
  display_name: string | null;
  followers_count: bigint | null;
  collections: string;
  is_answered: bigint;
}

/** A post in several collections is named after the first of these that holds it. */
const KINDS: [Collection, Tweet["kind"]][] = [
  ["authored", "authored"],
  ["mentions", "mention"],
  ["timeline", "home"],
  ["bookmarks", "bookmark"],
  ["likes", "like"],
];

/** Gives a post, or its last version if it was edited, when the account holds it and it is visible. */
export type TweetLookup = (id: bigint) => Tweet | undefined;

/** Every post that is served, parents and quotes included, comes through this one statement. */
export function createTweetLookup(store: Store, account: Account): TweetLookup {
  const statement = store.prepare<{ id: bigint; account: bigint }, ServedRow>(`
    SELECT t.*, coalesce(p.handle, t.author_handle) AS handle, p.display_name, p.followers_count,
      (SELECT group_concat(collection) FROM holdings
       WHERE tweet_id = t.id AND account = :account) AS collections,
      ${answered("t")} AS is_answered
    FROM tweets t LEFT JOIN profiles p ON p.user_id = t.author_id
    WHERE t.id = coalesce((SELECT superseded_by FROM tweets WHERE id = :id), :id)
      AND ${visible("t")} AND ${held("t")}`);

  const find = (id: bigint | null): ServedRow | undefined =>
    id === null ? undefined : statement.get({ id, account: account.key });
  const findPost = (id: bigint | null): Post | null => {
    const row = find(id);
    return row ? toPost(row) : null;
  };

  return (id) => {
    const row = find(id);
    if (!row) return undefined;
    const post = toPost(row);
    const collections = row.collections.split(",");
    return Object.assign(post, {
      accountId: account.id,
      accountHandle: `@${account.handle}`,
      kind: KINDS.find(([collection]) => collections.includes(collection))?.[1] ?? "context",
      liked: collections.includes("likes"),
      bookmarked: collections.includes("bookmarks"),
      isReplied: row.is_answered === 1n,
      mediaCount: post.media.length,
      replyToTweet: findPost(row.reply_to_id),
      quotedTweet: findPost(row.quoted_id),
    });
  };
}

function toPost(row: ServedRow): Post {
  const isLinkable = row.handle !== null && /^\w+$/.test(row.handle);
  return {
    id: String(row.id),
    url: `https://x.com/${isLinkable ? row.handle : "i/web"}/status/${row.id}`,
    text: row.text,
    createdAt: toIsoTime(row.created_at),
    author: toAuthor(row.author_id, row),
    replyToId: row.reply_to_id?.toString() ?? null,
    quotedId: row.quoted_id?.toString() ?? null,
    isRepost: row.is_repost === 1n,
    likeCount: toNumber(row.like_count),
    repostCount: toNumber(row.repost_count),
    urls: row.urls ? JSON.parse(row.urls) : [],
    media: row.media ? JSON.parse(row.media) : [],
  };
}

export type ProfileColumns = Pick<ServedRow, "handle" | "display_name" | "followers_count">;

export function toAuthor(userId: bigint | null, profile: ProfileColumns): Author | null {
  if (userId === null && profile.handle === null) return null;
  return {
    id: userId?.toString() ?? null,
    handle: profile.handle,
    displayName: profile.display_name,
    followersCount: toNumber(profile.followers_count),
  };
}

export function toIsoTime(timeMs: bigint | null): string | null {
  return timeMs === null ? null : new Date(Number(timeMs)).toISOString();
}

function toNumber(count: bigint | null): number | null {
  return count === null ? null : Number(count);
}
