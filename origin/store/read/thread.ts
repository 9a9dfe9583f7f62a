import { BirdgateError } from "../../../contract/errors.ts";
import type { Thread, ThreadRequest } from "../../../contract/tweets.ts";
import { idInStatusUrl, parseId } from "../../records/ids.ts";
import { prepare } from "../db/connection.ts";
import { isCurrent } from "../db/views.ts";
import { createTweetLookup } from "./lookup.ts";
import { inScope, type Scope } from "./scope.ts";

interface Link {
  id: bigint;
  reply_to_id: bigint | null;
  is_visible: bigint;
}

const LINK = `SELECT t.id, t.reply_to_id, ${isCurrent("t")} AS is_visible FROM own_tweets t`;

/**
 * Reads a post with its ancestors and descendants. The walk passes through the account's own
 * deleted posts without showing them, and never through a post that is out of scope.
 */
export function readThread(scope: Scope, { idOrUrl, limit }: ThreadRequest): Thread {
  const findLink = prepare<Link>(
    scope,
    `${LINK} WHERE t.id = coalesce((SELECT superseded_by FROM own_tweets WHERE id = :id), :id)
       AND ${inScope(scope, "t")}`,
  );
  const findReplies = prepare<Link>(
    scope,
    `${LINK} INDEXED BY own_tweets_by_parent
     WHERE t.reply_to_id IN (SELECT :id UNION SELECT id FROM own_tweets WHERE superseded_by = :id)
       AND t.superseded_by IS NULL AND ${inScope(scope, "t")}`,
  );
  const parentOf = (post: Link): Link[] => findLink.all({ id: post.reply_to_id });
  const repliesTo = ({ id }: Link): Iterable<Link> => findReplies.iterate({ id });

  const wanted = idOrUrl.trim();
  const anchor = findLink.get({ id: parseId(idInStatusUrl(wanted) ?? wanted) ?? null });
  if (!anchor?.is_visible) {
    throw new BirdgateError(
      "tweet_not_found",
      "This account's archive does not hold that post. Give the id or the link of a post that a search returned; nothing is fetched from X.",
    );
  }

  const seen = new Set([anchor.id]);
  const above = walk(anchor, parentOf, limit, seen);
  const below = walk(anchor, repliesTo, limit, seen);
  // When both sides overflow they share the room; otherwise one takes what the other leaves.
  const room = limit - 1;
  const fromAbove = Math.min(above.length, Math.max(Math.ceil(room / 2), room - below.length));
  const ids = [
    ...above.slice(0, fromAbove).reverse(),
    anchor.id,
    ...below.slice(0, room - fromAbove).sort((a, b) => Number(a - b)),
  ];
  const lookUp = createTweetLookup(scope);
  return {
    anchorId: String(anchor.id),
    items: ids.flatMap((id) => lookUp(id) ?? []),
    truncated: above.length + below.length > room,
  };
}

/** Visible posts, nearest first, until there are `count`. `seen` also ends any cycle. */
function walk(
  start: Link,
  next: (from: Link) => Iterable<Link>,
  count: number,
  seen: Set<bigint>,
): bigint[] {
  const found: bigint[] = [];
  const queue = [start];
  for (const from of queue) {
    for (const post of next(from)) {
      if (seen.has(post.id)) continue;
      seen.add(post.id);
      queue.push(post);
      if (post.is_visible && found.push(post.id) >= count) return found;
    }
  }
  return found;
}
