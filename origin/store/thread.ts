import { BirdgateError } from "../../contract/errors.ts";
import type { Thread } from "../../contract/tweets.ts";
import type { Account } from "./accounts.ts";
import { idInStatusUrl, parseId } from "./ids.ts";
import type { Store } from "./open.ts";
import type { TweetLookup } from "./tweet-lookup.ts";
import { held, visible } from "./views.ts";

interface Link {
  id: bigint;
  reply_to_id: bigint | null;
  is_visible: bigint;
}

/**
 * Reads a post with its ancestors and descendants. The walk passes through the account's own
 * deleted posts without showing them, and never through a post that the account does not hold.
 */
export function createThreadReader(
  store: Store,
  account: Account,
  lookup: TweetLookup,
): (idOrUrl: string, limit: number) => Thread {
  const columns = `t.id, t.reply_to_id, ${visible("t")} AS is_visible`;
  const findLink = store.prepare<object, Link>(`
    SELECT ${columns} FROM tweets t
    WHERE t.id = coalesce((SELECT superseded_by FROM tweets WHERE id = :id), :id) AND ${held("t")}`);
  const findReplies = store.prepare<object, Link>(`
    SELECT ${columns} FROM tweets t
    WHERE t.reply_to_id IN (SELECT :id UNION SELECT id FROM tweets WHERE superseded_by = :id)
      AND t.superseded_by IS NULL AND ${held("t")}`);

  const link = (id: bigint | null): Link | undefined =>
    id === null ? undefined : findLink.get({ id, account: account.key });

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
  const parentOf = (post: Link): Link[] => [link(post.reply_to_id) ?? []].flat();
  const repliesTo = ({ id }: Link): Iterable<Link> =>
    findReplies.iterate({ id, account: account.key });

  return (idOrUrl, limit) => {
    const wanted = idOrUrl.trim();
    const anchor = link(parseId(idInStatusUrl(wanted) ?? wanted) ?? null);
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
    return {
      anchorId: String(anchor.id),
      items: ids.flatMap((id) => lookup(id) ?? []),
      truncated: above.length + below.length > room,
    };
  };
}
