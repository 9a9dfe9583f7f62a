/** What waits for the owner. Nothing records that: it follows from who wrote last. */
import type { Account } from "./accounts.ts";
import type { Store } from "./open.ts";
import type { ProfileColumns } from "./tweet-lookup.ts";
import { answered, held, visible } from "./views.ts";

/** Bounds the walk for an owner who has answered nearly everything. */
const MENTIONS_EXAMINED_PER_CANDIDATE = 25;
const MAX_WAITING_MESSAGES = 10;
const MAX_COUNTED_CONTACTS = 20;

export interface WaitingRow extends ProfileColumns {
  /** Of the post, or of the conversation's last message. */
  id: bigint;
  sender_id: bigint | null;
  created_at: bigint | null;
  text: string;
}

export interface MentionRow extends WaitingRow {
  reply_to_id: bigint | null;
  reply_to_user_id: bigint | null;
}

export interface ConversationRow extends WaitingRow {
  conversation_id: string;
  is_group: bigint;
  title: string | null;
  /** JSON: the texts of the messages since the owner last wrote, newest first. */
  unanswered: string;
}

/** The newest mentions by others that the account has not replied to. */
export function waitingMentions(store: Store, account: Account, limit: number): MentionRow[] {
  return store
    .prepare<object, MentionRow>(`
      SELECT t.id, t.author_id AS sender_id, t.created_at, t.text, t.reply_to_id, t.reply_to_user_id,
        coalesce(p.handle, t.author_handle) AS handle, p.display_name, p.followers_count
      FROM (SELECT tweet_id FROM holdings WHERE account = :account AND collection = 'mentions'
            ORDER BY tweet_id DESC LIMIT :limit * ${MENTIONS_EXAMINED_PER_CANDIDATE}) recent
      CROSS JOIN tweets t ON t.id = recent.tweet_id
      LEFT JOIN profiles p ON p.user_id = t.author_id
      WHERE ${visible("t")} AND t.author_id IS NOT :owner AND NOT ${answered("t")}
      ORDER BY recent.tweet_id DESC LIMIT :limit`)
    .all({ ...scopeOf(account), limit: BigInt(limit) });
}

/** The newest conversations in which someone else had the last word. */
export function waitingConversations(
  store: Store,
  account: Account,
  limit: number,
): ConversationRow[] {
  const inConversation = "account = :account AND conversation_id = c.id";
  const last = (column: string) =>
    `(SELECT ${column} FROM dm_messages WHERE ${inConversation} ORDER BY id DESC LIMIT 1)`;
  return store
    .prepare<object, ConversationRow>(`
      SELECT m.id, m.sender_id, m.created_at, m.text, m.conversation_id, c.is_group, c.title,
        p.handle, p.display_name, p.followers_count,
        (WITH latest AS (SELECT id, sender_id, text FROM dm_messages WHERE ${inConversation}
                         ORDER BY id DESC LIMIT ${MAX_WAITING_MESSAGES})
         SELECT json_group_array(text ORDER BY id DESC) FROM latest
         WHERE id > coalesce((SELECT max(id) FROM latest WHERE sender_id = :owner), 0)) AS unanswered
      FROM (SELECT c.*, ${last("id")} AS last_id FROM dm_conversations c
            WHERE account = :account AND ${last("sender_id")} <> :owner
            ORDER BY last_id DESC LIMIT :limit) c
      CROSS JOIN dm_messages m ON m.account = :account AND m.id = c.last_id
      LEFT JOIN profiles p ON p.user_id = m.sender_id`)
    .all({ ...scopeOf(account), limit: BigInt(limit) });
}

/** Gives how often the owner has replied or written to a person, counted up to a small bound. */
export function contactCounter(store: Store, account: Account): (person: bigint) => number {
  const count = store
    .prepare<object, bigint>(`
      SELECT count(*) FROM (
        SELECT 1 FROM tweets t WHERE reply_to_user_id = :person AND ${held("t", "authored")}
        UNION ALL
        SELECT 1 FROM dm_messages WHERE account = :account AND sender_id = :owner
          AND conversation_id IN (:owner || '-' || :person, :person || '-' || :owner)
        LIMIT ${MAX_COUNTED_CONTACTS})`)
    .pluck();
  const scope = scopeOf(account);
  return (person) => Number(count.get({ ...scope, person }));
}

export function scopeOf(account: Account): { account: bigint; owner: bigint } {
  return { account: account.key, owner: BigInt(account.userId) };
}
