/** Direct messages, as the CLI and the page give them to their owner. */
import type { Author } from "./tweets.ts";

export interface Message {
  id: string;
  conversationId: string;
  text: string;
  createdAt: string | null;
  direction: "inbound" | "outbound";
  mediaCount: number;
  sender: Author | null;
}

export interface Conversation {
  id: string;
  accountId: string;
  accountHandle: string;
  title: string;
  isGroup: boolean;
  /** The other person; null in a group and in notes to self. */
  participant: Author | null;
  lastMessageAt: string | null;
  lastMessagePreview: string;
  needsReply: boolean;
  messageCount: number;
}

export interface ConversationList {
  /** The one with the newest message first. */
  items: Conversation[];
  /** How many come after this page. */
  remaining: number;
  nextCursor: { untilId: string } | null;
}

export interface ConversationPage {
  conversation: Conversation;
  /** Oldest first. */
  items: Message[];
  /** How many messages lie on each side of the page, and the cursor that reads on. */
  earlier: { count: number; untilId: string } | null;
  later: { count: number; fromId: string } | null;
}

export interface ConversationMatches extends Conversation {
  /** Newest first. */
  matches: { message: Message; before: Message[]; after: Message[] }[];
  /** The older matches that were left out, and the cursor that reaches them in this conversation. */
  moreMatches: { count: number; untilId: string } | null;
}
