/** What an account received and wrote within a span of time. */
import type { Account } from "./accounts.ts";
import { CLOCK_SLACK_MS, firstIdAt } from "./ids.ts";
import type { Store } from "./open.ts";
import { held, type View, visible } from "./views.ts";

export interface Span {
  sinceMs: number;
  /** Exclusive. */
  untilMs: number;
}

export interface SpanMessage {
  conversation_id: string;
  sender_id: bigint;
  handle: string | null;
  text: string;
}

/** Ids rise with time, so the span is a range of the primary key. */
function postsIn(view: View): string {
  return `FROM tweets t
    WHERE t.id BETWEEN :firstId AND :lastId AND t.created_at >= :sinceMs AND t.created_at < :untilMs
      AND ${visible("t")} AND ${held("t", view)}`;
}

const MESSAGES_IN = `FROM dm_messages LEFT JOIN profiles ON user_id = sender_id
  WHERE account = :account AND id BETWEEN :firstId AND :lastId
    AND created_at >= :sinceMs AND created_at < :untilMs`;

export function countPosts(store: Store, account: Account, span: Span, view: View): number {
  const count = store.prepare(`SELECT count(*) ${postsIn(view)}`).pluck();
  return Number(count.get(boundsOf(account, span)));
}

export function countMessages(store: Store, account: Account, span: Span): number {
  const count = store.prepare(`SELECT count(*) ${MESSAGES_IN}`).pluck();
  return Number(count.get(boundsOf(account, span)));
}

/** Newest first. */
export function postIds(store: Store, account: Account, span: Span, limit: number): bigint[] {
  return store
    .prepare<object, bigint>(`SELECT t.id ${postsIn("all")} ORDER BY t.id DESC LIMIT :limit`)
    .pluck()
    .all({ ...boundsOf(account, span), limit: BigInt(limit) });
}

/** Newest first. */
export function messages(store: Store, account: Account, span: Span, limit: number): SpanMessage[] {
  return store
    .prepare<object, SpanMessage>(
      `SELECT conversation_id, sender_id, handle, text ${MESSAGES_IN} ORDER BY id DESC LIMIT :limit`,
    )
    .all({ ...boundsOf(account, span), limit: BigInt(limit) });
}

function boundsOf(account: Account, { sinceMs, untilMs }: Span): object {
  return {
    account: account.key,
    sinceMs,
    untilMs,
    firstId: firstIdAt(sinceMs - CLOCK_SLACK_MS),
    lastId: firstIdAt(untilMs + CLOCK_SLACK_MS),
  };
}
