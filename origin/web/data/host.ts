/** What the page needs from whoever serves it: the origin, or elizaOS. */
import type {
  HideOutcome,
  KeptSummary,
  MonthCount,
  Overview,
  TextRange,
} from "../../../contract/api/browse.ts";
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
import type { Thread, Tweet } from "../../../contract/tweets.ts";
import type { Listing } from "../tabs.ts";
import type { View } from "../view.ts";
import type { InboxCalls, MessageCalls } from "./inbox-calls.ts";
import type { OwnerCalls } from "./owner-calls.ts";
import type { Client } from "./request.ts";

/** A post as the five routes give it, and what the origin knows besides. */
export interface ShownPost extends BirdclawTweet {
  url: string;
  details?: Tweet;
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
  /** Nothing matched exactly, and these are the posts most like the query. */
  isClose?: boolean;
  /** What the reader should know about the search. */
  remarks?: string[];
  offers?: Offer[];
}

/** Another search to try. */
export interface Offer {
  label: string;
  to: Partial<View>;
}

/** `total` includes the posts that have no date. */
export interface Tally {
  total: number;
  months: MonthCount[];
}

export interface ShownThread extends Omit<Thread, "items"> {
  posts: ShownPost[];
}

export interface PostCalls {
  /** In the browser's zone, and whatever month the view has chosen. */
  countByMonth(listing: Listing, view: View): Promise<Tally>;
  thread(id: string): Promise<ShownThread>;
  hidePost(id: string, hidden: boolean): Promise<HideOutcome>;
}

/** What only the origin's routes can do. */
export interface Explorer extends PostCalls, OwnerCalls {
  overview(): Promise<Overview>;
  digest(period: BirdclawDigestPeriod, useModel: boolean, signal?: AbortSignal): Promise<Digest>;
  keptSummary(period: BirdclawDigestPeriod): Promise<KeptSummary | null>;
  inbox: InboxCalls;
  messages: MessageCalls;
  unlock(token: string): Promise<void>;
}

export interface Host {
  status(): Promise<BirdclawStatusInfo>;
  sync(collection: BirdclawSyncCollection): Promise<BirdclawSyncResult>;
  posts(listing: Listing, view: View, after?: Batch): Promise<Batch>;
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
