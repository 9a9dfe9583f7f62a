/** Searches direct messages. Only the CLI calls this: nothing that is served can reach it. */

import type { Author } from "../../../../contract/tweets.ts";
import { literal } from "../../../search/compile.ts";
import { facet } from "../../../search/facets.ts";
import { parseQuery } from "../../../search/parse.ts";
import { invalidQuery, type Term, termsOf } from "../../../search/query.ts";
import { findTimeZone } from "../../../search/time-zones.ts";
import { prepare } from "../../db/connection.ts";
import { planFilters, within } from "../filters.ts";
import { type ProfileColumns, toAuthor, toIsoTime } from "../lookup.ts";
import type { Scope } from "../scope.ts";

export interface DmSearchRequest {
  query: string;
  since?: string;
  until?: string;
  timeZone?: string;
  /** A handle or a user id. */
  participant?: string;
  /** How many messages to give on each side of a match. */
  context: number;
  /** Counts conversations. */
  limit: number;
}

export interface Message {
  id: string;
  conversationId: string;
  text: string;
  createdAt: string | null;
  direction: "inbound" | "outbound";
  mediaCount: number;
  sender: Author | null;
}

export interface ConversationMatches {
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
  /** Newest first. */
  matches: { message: Message; before: Message[]; after: Message[] }[];
}

interface MessageRow extends ProfileColumns {
  id: bigint;
  conversation_id: string;
  sender_id: bigint;
  created_at: bigint | null;
  media_count: bigint;
  text: string;
}

const MESSAGES = `SELECT m.*, handle, display_name, followers_count
  FROM own_dm_messages m LEFT JOIN own_contacts ON user_id = m.sender_id`;

/** The conversations with a matching message, the one with the newest match first. */
export function searchMessages(scope: Scope, request: DmSearchRequest): ConversationMatches[] {
  const { account } = scope;
  const byConversation = new Map<string, MessageRow[]>();
  for (const row of matchingRows(scope, request)) {
    const rows = byConversation.get(row.conversation_id);
    if (rows) rows.push(row);
    else if (byConversation.size < request.limit) byConversation.set(row.conversation_id, [row]);
  }

  const toMessage = (row: MessageRow): Message => ({
    id: String(row.id),
    conversationId: row.conversation_id,
    text: row.text,
    createdAt: toIsoTime(row.created_at),
    direction: String(row.sender_id) === account.userId ? "outbound" : "inbound",
    mediaCount: Number(row.media_count),
    sender: toAuthor(scope, row.sender_id, row),
  });
  const neighbours = (order: string): ((row: MessageRow, count: number) => Message[]) => {
    const statement = prepare<MessageRow>(
      scope,
      `${MESSAGES} WHERE conversation_id = :conversation_id ${order} LIMIT +:count`,
    );
    return (row, count) => statement.all({ ...row, count: BigInt(count) }).map(toMessage);
  };
  const latest = neighbours("ORDER BY m.id DESC");
  const before = neighbours("AND m.id < :id ORDER BY m.id DESC");
  const after = neighbours("AND m.id > :id ORDER BY m.id");

  return [...byConversation].map(([id, rows]) => {
    const [last] = rows.slice(0, 1).flatMap((row) => latest(row, 1));
    return {
      id,
      accountId: account.id,
      accountHandle: `@${account.handle}`,
      ...describe(scope, id),
      lastMessageAt: last?.createdAt ?? null,
      lastMessagePreview: last?.text ?? "",
      needsReply: last?.direction === "inbound",
      matches: rows.map((row) => ({
        message: toMessage(row),
        before: before(row, request.context).reverse(),
        after: after(row, request.context),
      })),
    };
  });
}

function matchingRows(
  scope: Scope,
  { query: text, since, until, timeZone, participant }: DmSearchRequest,
): Iterable<MessageRow> {
  const nowMs = Date.now();
  const zone = findTimeZone(timeZone);
  const query = parseQuery(text, nowMs, zone);
  if ([...termsOf(query)].some(([term]) => isForPostsOnly(term))) {
    throw invalidQuery(
      "to:, is: and min_faves: are for posts. Messages take from:, has:, since: and until:, and --participant picks a conversation.",
    );
  }
  const universe = literal(facet.view("dms"));
  const filters = { query, since, until, universe, people: "own_contacts", nowMs, zone } as const;
  const { match, time, days } = planFilters(scope, filters);

  return prepare<MessageRow>(
    scope,
    `${MESSAGES} WHERE m.id IN (SELECT rowid FROM own_dm_index (:match))
       AND ${["true", ...within("m.created_at", "time", time), ...days("m.created_at")].join(" AND ")}
       AND (:person IS NULL OR conversation_id IN (
         SELECT conversation_id FROM own_dm_participants LEFT JOIN own_contacts USING (user_id)
         WHERE handle = :person OR CAST(user_id AS TEXT) = :person))
     ORDER BY m.id DESC`,
  ).iterate({
    match,
    timeMin: time.min,
    timeMax: time.max,
    person: participant?.replace(/^@/, "") ?? null,
  });
}

function isForPostsOnly(term: Term): boolean {
  if (term.kind === "person") return term.role === "to";
  if (term.kind === "trait") return term.trait.startsWith("is:");
  return term.kind === "bound" && term.name === "min_faves";
}

function describe(
  scope: Scope,
  id: string,
): Pick<ConversationMatches, "title" | "isGroup" | "participant"> {
  const conversation = prepare<{ title: string | null; is_group: bigint }>(
    scope,
    "SELECT title, is_group FROM own_dm_conversations WHERE id = ?",
  ).get(id);
  const others = prepare<ProfileColumns & { user_id: bigint }>(
    scope,
    `SELECT user_id, handle, display_name, followers_count
     FROM own_dm_participants LEFT JOIN own_contacts USING (user_id)
     WHERE conversation_id = ? AND user_id <> ?`,
  ).all(id, BigInt(scope.account.userId));

  const isGroup = conversation?.is_group === 1n;
  const [other] = others;
  const names = others.map((row) => (row.handle ? `@${row.handle}` : `user ${row.user_id}`));
  return {
    title: conversation?.title ?? (names.join(", ") || (isGroup ? "Group" : "Notes to self")),
    isGroup,
    participant: other && !isGroup ? toAuthor(scope, other.user_id, other) : null,
  };
}
