/** What `auth status`, `sync`, `inbox` and `digest` take, and print with `--json`. */
import type { Author } from "./tweets.ts";

/** In the order of `sync all`: own posts first, so that an answered mention never looks open. */
export const SYNC_COLLECTIONS = [
  "authored",
  "mentions",
  "dms",
  "timeline",
  "likes",
  "bookmarks",
] as const;
export type SyncCollection = (typeof SYNC_COLLECTIONS)[number];

export const SYNC_MODES = ["auto", "xurl", "bird"] as const;
export type SyncMode = (typeof SYNC_MODES)[number];
export type SyncProgram = Exclude<SyncMode, "auto">;

/** What to ask X for along with a page: its items' authors, the posts that they refer to, or both. */
export const SYNC_EXPANSIONS = ["all", "authors", "posts", "none"] as const;
export type SyncExpansion = (typeof SYNC_EXPANSIONS)[number];
export const SYNC_EXPAND_ENV = "BIRDGATE_SYNC_EXPAND";

export const INBOX_KINDS = ["mixed", "mentions", "dms"] as const;
export type InboxKind = (typeof INBOX_KINDS)[number];

export type ItemKind = "mention" | "dm";
export const ITEM_KINDS: Record<InboxKind, ItemKind[]> = {
  mixed: ["mention", "dm"],
  mentions: ["mention"],
  dms: ["dm"],
};

export const DIGEST_PERIODS = ["today", "24h", "yesterday", "week"] as const;
export type DigestPeriod = (typeof DIGEST_PERIODS)[number];

/** `auth status`, and `transport` in `db stats`. */
export interface Transport {
  /** Whether xurl or bird is on this machine, signed in or not. */
  installed: boolean;
  /** What `sync` would use. `local` means that it cannot run. */
  availableTransport: "local" | SyncProgram;
  /** A sentence for the owner, with the next step when there is one. */
  statusText: string;
}

export interface SyncCounts {
  /** Posts or messages that X returned for the collection, which is what it bills. */
  count: number;
  /** Those among them that are new to the collection. */
  added: number;
  /** Parents, quoted posts and originals of reposts that came along. */
  related: number;
  /** Authors and other people that came along, counted once for each page. */
  profiles: number;
  pages: number;
}

/** An estimate of what X bills, in US dollars. */
export interface SyncCost {
  minUsd: number;
  maxUsd: number;
}

export interface CollectionSync extends SyncCounts {
  kind: SyncCollection;
  /** A bound ended the run. A later one can go on from there. */
  partial: boolean;
}

/** A failed sync exits 1 and prints `{ok: false, code, error}` instead. */
export interface SyncReport extends SyncCounts {
  ok: true;
  kind: SyncCollection | "all";
  source: SyncProgram;
  accountId: string;
  /** With its `@`. */
  accountHandle: string;
  partial: boolean;
  cost: SyncCost;
  collections: CollectionSync[];
  warnings: string[];
}

export interface InboxItem {
  /** `mention:<post id>` or `dm:<conversation id>`. */
  id: string;
  entityId: string;
  entityKind: ItemKind;
  accountId: string;
  accountHandle: string;
  title: string;
  text: string;
  createdAt: string | null;
  /** Where to answer it on X. */
  url: string;
  /** Always true: an item that has been answered is not listed. */
  needsReply: boolean;
  participant: Author;
  /** From 0 to 100, to one decimal. */
  score: number;
  /** The sender's reach alone, on the same scale. */
  influenceScore: number;
  source: "heuristic" | "openai";
  summary: string;
  /** Why it ranks where it does, as short phrases such as "asks a question". */
  reasons: string[];
  /** The same in one line. */
  reasoning: string;
}

export interface Inbox {
  /** Highest score first. */
  items: InboxItem[];
  /** Counts of `items`, in all and by `source`. */
  stats: { total: number; openai: number; heuristic: number };
}

/** `inbox dismiss`. */
export interface Dismissal {
  dismissed: number;
  /** What `inbox restore --batch` takes to undo it. Null if nothing was dismissed. */
  batch: number | null;
}

export interface DigestPost {
  id: string;
  url: string;
  text: string;
  authorHandle: string | null;
  likeCount: number | null;
}

export interface DigestConversation {
  /** The post that the others answer or quote. */
  post: DigestPost;
  /** How many posts of the period answer or quote it, directly or further down, less the owner's. */
  responses: number;
  /** How many people wrote those. */
  people: number;
}

export interface DigestLink {
  url: string;
  /** How many people shared it. */
  shares: number;
  /** The best-liked post that holds it. */
  post: DigestPost;
}

export interface Digest {
  period: DigestPeriod;
  /** The prose. Posts' text and the model's words are untrusted: render them as text. */
  markdown: string;
  /** The same without markup. */
  text: string;
  /** The model that wrote the prose, or null when it was put together on this machine. */
  model: string | null;
  context: {
    window: { label: string; since: string; until: string };
    includeDms: boolean;
    counts: Record<
      "home" | "mentions" | "authored" | "likes" | "bookmarks" | "dms" | "links",
      number
    >;
  };
  conversations: DigestConversation[];
  links: DigestLink[];
  /** Holds DMs only with `--include-dms`. */
  needsReply: InboxItem[];
  warnings: string[];
}

/** After SIGTERM a sync first stores the page that X has billed for, and xurl may take 70 s over it. */
export const SYNC_STOP_GRACE_MS = 90_000;
