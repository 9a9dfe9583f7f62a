/** What an account received and wrote within a span of time. */
import { CLOCK_SLACK_MS, firstIdAt } from "../../../records/ids.ts";
import { prepare } from "../../db/connection.ts";
import { VIEWS, type View } from "../../db/views.ts";
import { type Scope, visible } from "../scope.ts";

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
const IN_SPAN =
  "id BETWEEN :firstId AND :lastId AND created_at >= :sinceMs AND created_at < :untilMs";

const MESSAGES = `FROM own_dm_messages LEFT JOIN own_contacts ON user_id = sender_id WHERE ${IN_SPAN}`;

function postsIn(scope: Scope, view: View): string {
  return `FROM own_tweets t WHERE ${IN_SPAN} AND ${visible(scope, "t", VIEWS[view])}`;
}

export function countPosts(scope: Scope, span: Span, view: View): number {
  const count = prepare(scope, `SELECT count(*) ${postsIn(scope, view)}`);
  return Number(count.pluck().get(boundsOf(span)));
}

export function countMessages(scope: Scope, span: Span): number {
  return Number(prepare(scope, `SELECT count(*) ${MESSAGES}`).pluck().get(boundsOf(span)));
}

/** Newest first. */
export function postIds(scope: Scope, span: Span, limit: number): bigint[] {
  return prepare<bigint>(scope, `SELECT id ${postsIn(scope, "all")} ORDER BY id DESC LIMIT :limit`)
    .pluck()
    .all({ ...boundsOf(span), limit: BigInt(limit) });
}

/** Newest first. */
export function messages(scope: Scope, span: Span, limit: number): SpanMessage[] {
  return prepare<SpanMessage>(
    scope,
    `SELECT conversation_id, sender_id, handle, text ${MESSAGES} ORDER BY id DESC LIMIT :limit`,
  ).all({ ...boundsOf(span), limit: BigInt(limit) });
}

function boundsOf({ sinceMs, untilMs }: Span): object {
  return {
    sinceMs,
    untilMs,
    firstId: firstIdAt(sinceMs - CLOCK_SLACK_MS),
    lastId: firstIdAt(untilMs + CLOCK_SLACK_MS),
  };
}
