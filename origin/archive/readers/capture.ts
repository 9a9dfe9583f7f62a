/** Rows saved by twitter-web-exporter, a browser script that records what X's own page loads. */

import { type Fields, fieldsOf } from "../../../contract/json.ts";
import type { Media } from "../../../contract/tweets.ts";
import { countOf, handleOf, idOf, objectsOf, textOf, timeOf } from "../../records/fields.ts";
import { mediaType } from "../../records/media.ts";
import { mentionsIn, readUser } from "../../records/people.ts";
import type { Collection, TweetRecord } from "../../records/records.ts";
import { expandLinks, linkTargets, readableText, splitRepost } from "../../records/text.ts";
import { withLongText } from "./long-post.ts";
import { mediaLinks, type Poster, readLinks, readTweet, type Sighting } from "./tweet.ts";

export function readCapturedRow(row: Fields, observedAt: number): Sighting | undefined {
  return readGraphqlTweet(row.metadata, observedAt) ?? readColumns(row, observedAt);
}

/** The post that a row quotes, which only its metadata holds. */
export function readCapturedQuote(row: Fields, observedAt: number): Sighting | undefined {
  return readGraphqlTweet(fieldsOf(row.metadata, "quoted_status_result").result, observedAt);
}

/** A row's flags are those of whoever was signed in. The file is named after the page captured. */
export function collectionsOf(row: Fields, owner: Poster, fileName: string): Collection[] {
  const collections: Collection[] = [];
  if (isOwnRow(row, owner)) collections.push("authored");
  if (row.bookmarked === true || isBookmarksCapture(fileName)) collections.push("bookmarks");
  if (row.favorited === true) collections.push("likes");
  if (/^twitter-HomeTimeline/i.test(fileName)) collections.push("timeline");
  return collections.length > 0 ? collections : ["context"];
}

export function isBookmarksCapture(fileName: string): boolean {
  return /bookmarks/i.test(fileName);
}

/** The file's name ends in the time that it was saved. */
export function captureTime(fileName: string): number | undefined {
  return countOf(/-(\d{13})\.json$/i.exec(fileName)?.[1]);
}

/** Older versions of the script save no user id. */
function isOwnRow(row: Fields, owner: Poster): boolean {
  if (row.user_id) return idOf(row.user_id) === owner.userId;
  return handleOf(row.screen_name)?.toLowerCase() === owner.handle?.toLowerCase();
}

function readColumns(row: Fields, observedAt: number): Sighting | undefined {
  const id = idOf(row.id);
  if (!id || typeof row.full_text !== "string") return undefined;
  const user = { id: row.user_id, screen_name: row.screen_name, name: row.name };
  const poster = readUser(user, observedAt);
  const repost = splitRepost(row.full_text);
  const media = objectsOf(row.media);
  const text = readableText(repost?.text ?? row.full_text, mediaLinks(media));
  const tweet: TweetRecord = {
    id,
    text,
    fidelity: "standard",
    observedAt,
    createdAt: timeOf(row.created_at),
    authorId: repost ? undefined : idOf(row.user_id),
    authorHandle: repost?.handle ?? handleOf(row.screen_name),
    replyToId: idOf(row.in_reply_to),
    quotedId: idOf(row.quoted_status),
    isRepost: repost !== undefined,
    likeCount: countOf(row.favorite_count),
    repostCount: countOf(row.retweet_count),
    media: media.flatMap(readMedia),
    people: poster ? [poster] : [],
  };
  return { tweet, people: poster ? [poster] : [] };
}

function readMedia(item: Fields): Media | [] {
  const url = textOf(item.original);
  return url ? { type: mediaType(item.type), url, altText: textOf(item.ext_alt_text) } : [];
}

/** X's page wraps a tweet of the old shape, with its author and long text beside it. */
function readGraphqlTweet(value: unknown, observedAt: number): Sighting | undefined {
  const node = unwrap(value);
  const original = unwrap(fieldsOf(node.legacy, "retweeted_status_result").result);
  const retweeted = original.legacy ? asOldShape(original) : undefined;
  const raw = { ...asOldShape(node), retweeted_status: retweeted };
  const poster = readUser(raw.user, observedAt);
  const sighting = readTweet(raw, poster ?? {}, observedAt);
  if (!sighting) return undefined;

  const note = fieldsOf(retweeted ? original : node, "note_tweet", "note_tweet_results", "result");
  const longText = textOf(note.text);
  const links = readLinks(fieldsOf(note.entity_set).urls, sighting.tweet.id);
  const longPost = longText && { text: expandLinks(longText, links), urls: linkTargets(links) };
  const tweet = longPost ? withLongText(sighting.tweet, longPost) : sighting.tweet;
  const people = [...sighting.people, ...mentionsIn(fieldsOf(note.entity_set), observedAt)];
  if (poster) people.push(poster);
  return { tweet: { ...tweet, people }, people };
}

/** A post with limited visibility has one more wrapper. */
function unwrap(value: unknown): Fields {
  return fieldsOf(fieldsOf(value).tweet ?? value);
}

function asOldShape(node: Fields): Fields & { user: Fields } {
  const user = fieldsOf(node.core, "user_results", "result");
  return {
    id_str: node.rest_id,
    ...fieldsOf(node.legacy),
    user: { ...fieldsOf(user.legacy), ...fieldsOf(user.core), id_str: user.rest_id },
  };
}
