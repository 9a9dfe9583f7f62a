import { BirdgateError } from "../../contract/errors.ts";
import { parseId, timeOfId } from "./ids.ts";
import { FIDELITIES, type TweetRecord } from "./records.ts";

/** A row of `tweets`. */
export interface TweetRow {
  id: bigint;
  created_at: bigint | null;
  is_deleted: bigint;
  superseded_by: bigint | null;
  author_id: bigint | null;
  author_handle: string | null;
  reply_to_id: bigint | null;
  reply_to_user_id: bigint | null;
  reply_to_handle: string | null;
  quoted_id: bigint | null;
  is_repost: bigint;
  like_count: bigint | null;
  repost_count: bigint | null;
  counted_at: bigint | null;
  fidelity: bigint;
  observed_at: bigint;
  text: string;
  urls: string | null;
  media: string | null;
}

export function requireId(text: string): bigint {
  const id = parseId(text);
  if (id !== undefined) return id;
  throw new BirdgateError("invalid_id", "The id is not a positive 64-bit integer.");
}

/** A count or a time as SQLite holds it, or null for one that is absent or absurd. */
export function integer(value: number | undefined): bigint | null {
  const isSane = value !== undefined && value >= 0 && value <= MAX_DATE_MS;
  return isSane ? BigInt(Math.trunc(value)) : null;
}

/** The end of the year 9999, past which a date has no ISO form of the usual length. */
const MAX_DATE_MS = 253_402_300_799_999;

export function toRow(record: TweetRecord): TweetRow {
  const id = requireId(record.id);
  const observedAt = integer(record.observedAt) ?? 0n;
  const likes = integer(record.likeCount);
  const reposts = integer(record.repostCount);
  const lastVersion = parseId(record.editChain?.at(-1));
  return {
    id,
    created_at: integer(record.createdAt) ?? integer(timeOfId(id)),
    is_deleted: record.deleted ? 1n : 0n,
    superseded_by: lastVersion !== undefined && lastVersion > id ? lastVersion : null,
    author_id: parseId(record.authorId) ?? null,
    author_handle: record.authorHandle || null,
    reply_to_id: parseId(record.replyToId) ?? null,
    reply_to_user_id: parseId(record.replyToUserId) ?? null,
    reply_to_handle: record.replyToHandle || null,
    quoted_id: parseId(record.quotedId) ?? null,
    is_repost: record.isRepost ? 1n : 0n,
    like_count: likes,
    repost_count: reposts,
    counted_at: likes === null && reposts === null ? null : observedAt,
    fidelity: BigInt(FIDELITIES.indexOf(record.fidelity)),
    observed_at: observedAt,
    text: record.text,
    urls: record.urls?.length ? JSON.stringify([...new Set(record.urls)]) : null,
    media: record.media?.length ? JSON.stringify(record.media) : null,
  };
}

/** What two sightings of one post add up to. The result is the same in either order. */
export function mergeRows(stored: TweetRow, seen: TweetRow): TweetRow {
  const [rich, poor] = rank(stored, seen, (row) => [
    row.fidelity,
    row.observed_at,
    BigInt(row.text.length),
  ]);
  const [counted] = rank(stored, seen, (row) => [row.counted_at, row.like_count, row.repost_count]);
  const [lastEdit] = rank(stored, seen, (row) => [row.superseded_by]);
  // An id from one row and a handle from the other could name two people.
  const [author] = rank(rich, poor, (row) => [
    (row.author_id ?? row.author_handle) ? 1n + row.is_repost : null,
  ]);
  return {
    ...rich,
    created_at: rich.created_at ?? poor.created_at,
    is_deleted: rich.is_deleted | poor.is_deleted,
    superseded_by: lastEdit.superseded_by,
    author_id: author.author_id,
    author_handle: author.author_handle,
    reply_to_id: rich.reply_to_id ?? poor.reply_to_id,
    reply_to_user_id: rich.reply_to_user_id ?? poor.reply_to_user_id,
    reply_to_handle: rich.reply_to_handle ?? poor.reply_to_handle,
    quoted_id: rich.quoted_id ?? poor.quoted_id,
    is_repost: rich.is_repost | poor.is_repost,
    like_count: counted.like_count,
    repost_count: counted.repost_count,
    counted_at: counted.counted_at,
    urls: rich.urls ?? poor.urls,
    media: rich.media ?? poor.media,
  };
}

/** The two rows, the one with the higher keys first. A tie keeps their order. */
function rank(
  first: TweetRow,
  second: TweetRow,
  keysOf: (row: TweetRow) => (bigint | null)[],
): [TweetRow, TweetRow] {
  const rivals = keysOf(second);
  for (const [at, key] of keysOf(first).entries()) {
    const lead = (key ?? -1n) - (rivals[at] ?? -1n);
    if (lead !== 0n) return lead > 0n ? [first, second] : [second, first];
  }
  return [first, second];
}
