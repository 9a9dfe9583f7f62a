/** What waits for the owner. Nothing records that: it follows from who wrote last. */
import type { Account } from "./accounts.ts";
import type { Store } from "./open.ts";
import type { ProfileColumns } from "./tweet-lookup.ts";
import { answered, held, visible } from "./views.ts";

/** Bounds the walk back in time for an owner who has answered nearly everything. */
const EXAMINED_PER_CANDIDATE = 25;
const MAX_CONVERSATIONS = 1_000_000;
const MAX_WAITING_MESSAGES = 5;
const MAX_COUNTED_CONTACTS = 5;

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
            ORDER BY tweet_id DESC LIMIT :limit * ${EXAMINED_PER_CANDIDATE}) recent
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
  const among = (ids: string) =>
    store
      .prepare<object, ConversationRow>(waitingAmong(ids))
      .all({ ...scopeOf(account), limit: BigInt(limit) });
  // A busy account has enough of them in its newest messages, and a quiet one has few to go through.
  const recent = among(`
    SELECT id FROM dm_messages WHERE account = :account
    ORDER BY id DESC LIMIT :limit * ${EXAMINED_PER_CANDIDATE}`);
  if (recent.length === limit) return recent;
  return among(`
    SELECT (${LAST_MESSAGE} c.id) AS id FROM dm_conversations c WHERE account = :account
    ORDER BY 1 DESC LIMIT ${MAX_CONVERSATIONS}`);
}

const LAST_MESSAGE =
  "SELECT max(id) FROM dm_messages WHERE account = :account AND conversation_id =";

/** SQL: the messages that wait, among those whose ids a query gives, newest first. */
function waitingAmong(ids: string): string {
  return `
    SELECT m.id, m.sender_id, m.created_at, m.text, m.conversation_id, c.is_group, c.title,
      p.handle, p.display_name, p.followers_count,
      (WITH latest AS (SELECT key, id, sender_id FROM dm_messages
                       WHERE account = :account AND conversation_id = c.id
                       ORDER BY id DESC LIMIT ${MAX_WAITING_MESSAGES})
       SELECT json_group_array(text ORDER BY latest.id DESC)
       FROM latest CROSS JOIN dm_messages USING (key)
       WHERE latest.id > coalesce((SELECT max(id) FROM latest WHERE sender_id = :owner), 0)
      ) AS unanswered
    FROM (${ids}) candidate
    CROSS JOIN dm_messages m ON m.account = :account AND m.id = candidate.id
    CROSS JOIN dm_conversations c ON c.account = :account AND c.id = m.conversation_id
    LEFT JOIN profiles p ON p.user_id = m.sender_id
    WHERE m.sender_id <> :owner AND m.id = (${LAST_MESSAGE} m.conversation_id)
    ORDER BY candidate.id DESC LIMIT :limit`;
}

/** Gives how often the owner has replied or written to a person, counted up to a small bound. */
export function contactCounter(store: Store, account: Account): (person: bigint) => number {
  // Twice rather than with IN, for which SQLite would build a table at every call.
  const sentIn = (conversation: string) => `
    SELECT 1 FROM dm_messages
    WHERE account = :account AND conversation_id = ${conversation} AND sender_id = :owner`;
  const count = store
    .prepare<object, bigint>(`
      SELECT count(*) FROM (
        ${sentIn(":owner || '-' || :person")} UNION ALL ${sentIn(":person || '-' || :owner")}
        UNION ALL
        SELECT 1 FROM tweets t WHERE reply_to_user_id = :person AND ${held("t", "authored")}
        LIMIT ${MAX_COUNTED_CONTACTS})`)
    .pluck();
  const scope = scopeOf(account);
  return (person) => Number(count.get({ ...scope, person }));
}

function scopeOf(account: Account): { account: bigint; owner: bigint } {
  return { account: account.key, owner: BigInt(account.userId) };
}
