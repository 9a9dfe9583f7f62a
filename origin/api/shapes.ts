/** Our own results, narrowed to the shapes of birdclaw's five routes. */
import {
  type BirdclawInboxItem,
  type BirdclawSyncCollection,
  type BirdclawSyncResult,
  type BirdclawTweet,
  MORE_TO_COME,
} from "../../contract/api/types.ts";
import type { InboxItem, SyncReport } from "../../contract/triage.ts";
import type { Tweet } from "../../contract/tweets.ts";

export function toBirdclawTweet(tweet: Tweet): BirdclawTweet {
  return {
    id: tweet.id,
    text: tweet.text,
    createdAt: tweet.createdAt,
    authorHandle: tweet.author?.handle ?? null,
    authorName: tweet.author?.displayName ?? null,
    likeCount: tweet.likeCount,
    liked: tweet.liked,
    bookmarked: tweet.bookmarked,
    isReplied: tweet.isReplied,
    kind: tweet.kind,
    match: tweet.match,
  };
}

export function toBirdclawInboxItem(item: InboxItem): BirdclawInboxItem {
  return {
    id: item.id,
    kind: item.entityKind,
    title: item.title,
    text: item.text,
    createdAt: item.createdAt,
    needsReply: item.needsReply,
    score: item.score,
    participantHandle: item.participant.handle,
  };
}

export function toBirdclawSyncResult(
  collection: BirdclawSyncCollection,
  report: SyncReport,
): BirdclawSyncResult {
  return { collection, ok: report.ok, summary: syncSummary(report) };
}

export function syncSummary({ count, added, related, pages, partial }: SyncReport): string {
  const counts = `count=${count}, added=${added}, related=${related}, pages=${pages}`;
  return counts + (partial ? MORE_TO_COME : "");
}
