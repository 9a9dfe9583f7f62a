/** What the page needs from whoever serves it: the origin, or elizaOS. */
import type { MonthCount, Overview, TextRange } from "../../../contract/api/browse.ts";
import type {
  BirdclawDigestPeriod,
  BirdclawInboxItem,
  BirdclawInboxKind,
  BirdclawStatusInfo,
  BirdclawSyncCollection,
  BirdclawSyncResult,
  BirdclawTweet,
} from "../../../contract/api/types.ts";
import type { Digest } from "../../../contract/triage.ts";
import type { Post } from "../../../contract/tweets.ts";
import type { Listing } from "../tabs.ts";
import type { View } from "../view.ts";
import type { Client } from "./request.ts";

/** A post as the five routes give it, and what the origin knows besides. */
export interface ShownPost extends BirdclawTweet {
  url: string;
  details?: Pick<Post, "isRepost" | "repostCount" | "replyToId" | "media"> & {
    replyToTweet: Post | null;
    quotedTweet: Post | null;
  };
  matches?: TextRange[];
}

export interface ShownItem extends BirdclawInboxItem {
  participantName?: string | null;
  /** Where to answer it on X. */
  url?: string;
  /** A mention's own id. */
  postId?: string;
  reasons?: string[];
}

export interface Batch {
  posts: ShownPost[];
  /** Where the next batch starts, if there is one. */
  next?: string;
  /** Why the list ends before the archive does. */
  note?: string;
}

/** What only the origin's routes can do. */
export interface Explorer {
  overview(): Promise<Overview>;
  activity(listing: Listing, view: View): Promise<MonthCount[]>;
  thread(id: string): Promise<{ anchorId: string; posts: ShownPost[]; truncated: boolean }>;
  digest(period: BirdclawDigestPeriod, useModel: boolean): Promise<Digest>;
  unlock(token: string): Promise<void>;
}

export interface Host {
  status(): Promise<BirdclawStatusInfo>;
  sync(collection: BirdclawSyncCollection): Promise<BirdclawSyncResult>;
  posts(listing: Listing, view: View, next?: string): Promise<Batch>;
  inbox(kind: BirdclawInboxKind): Promise<ShownItem[]>;
  explorer?: Explorer;
  /** Leaves a draft for the host's chat, and says where. */
  ask?(draft: string): Promise<string>;
}

/** The most that any route gives at once. */
export const MAX_ROWS = 100;

export function commonCalls(client: Client): Pick<Host, "status" | "sync"> {
  return {
    status: async () => (await client.get<{ status: BirdclawStatusInfo }>("status")).status,
    sync: async (collection) =>
      (await client.post<{ result: BirdclawSyncResult }>("sync", { collection })).result,
  };
}
