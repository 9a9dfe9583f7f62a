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
export function readThread(scope: Scope, { idOrUrl, fromId, limit }: ThreadRequest): Thread {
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
  const repliesTo = ({ id }: Link): Link[] => findReplies.all({ id });

  const find = (address: string): Link | undefined =>
    findLink.get({ id: parseId(idInStatusUrl(address.trim()) ?? address.trim()) ?? null });

  const anchor = find(idOrUrl);
  if (!anchor?.is_visible) {
    throw new BirdgateError(
      "tweet_not_found",
      "This account's archive does not hold that post. Give the id or the link of a post that a search returned; nothing is fetched from X.",
    );
  }

  const seen = new Set([anchor.id]);
  const above = walk(anchor, parentOf, seen).reverse();
  const below = walk(anchor, repliesTo, seen).sort((a, b) => Number(a - b));
  const ids = [...above, anchor.id, ...below];
  const start =
    fromId === undefined
      ? startAround(above.length, below.length, limit)
      : positionOf(find(fromId), ids);

  const lookUp = createTweetLookup(scope);
  const rootId = above[0] ?? anchor.id;
  const root = lookUp(rootId);
  const next = ids[start + limit];
  return {
    anchorId: String(anchor.id),
    rootId: String(rootId),
    missingParentId: root && !root.replyToTweet ? root.replyToId : null,
    items: ids.slice(start, start + limit).flatMap((id) => lookUp(id) ?? []),
    truncated: ids.length > limit || start > 0,
    nextCursor: next === undefined ? null : { fromId: String(next) },
  };
}

/** When both sides of the anchor overflow they share the room; otherwise one takes what is left. */
function startAround(above: number, below: number, limit: number): number {
  const room = limit - 1;
  return Math.max(0, above - Math.max(Math.ceil(room / 2), room - below));
}

function positionOf(post: Link | undefined, ids: bigint[]): number {
  const position = post ? ids.indexOf(post.id) : -1;
  if (position >= 0) return position;
  throw new BirdgateError(
    "invalid_cursor",
    "`fromId` (--from-id) is not in this thread. Give the id of its root, or the one in `nextCursor`.",
  );
}

/** Every visible post that `next` leads to, nearest first. `seen` ends any cycle. */
function walk(start: Link, next: (from: Link) => Link[], seen: Set<bigint>): bigint[] {
  const found: bigint[] = [];
  const queue = [start];
  for (const from of queue) {
    for (const post of next(from)) {
      if (seen.has(post.id)) continue;
      seen.add(post.id);
      queue.push(post);
      if (post.is_visible) found.push(post.id);
    }
  }
  return found;
}
