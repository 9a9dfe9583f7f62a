/**
 * From the CLI's JSON to the routes' shapes. The CLI may be any version of birdgate or birdclaw,
 * so these take what they recognise and skip a row that they cannot use.
 */
import { BirdgateError } from "../errors.ts";
import { fieldsOf, parseJson } from "../json.ts";
import type {
  BirdclawCounts,
  BirdclawInboxItem,
  BirdclawSyncCollection,
  BirdclawSyncResult,
  BirdclawTransport,
  BirdclawTweet,
} from "./types.ts";
import { MORE_TO_COME } from "./types.ts";

const TITLE_CHARACTERS = 80;
const SUMMARY_FIELDS = 6;

/** Told how many rows were left out, when there were any. */
export type OnSkipped = (count: number) => void;

function text(value: unknown): string | null {
  return typeof value === "string" && value.trim() !== "" ? value : null;
}

function number(value: unknown): number | null {
  return typeof value === "number" && Number.isFinite(value) ? value : null;
}

function parseRows<T>(
  rows: unknown,
  parse: (row: unknown) => T | null,
  onSkipped?: OnSkipped,
): T[] {
  if (!Array.isArray(rows)) {
    throw new BirdgateError("bad_json", "The CLI printed JSON that holds no list of results.");
  }
  const kept = rows.map(parse).filter((row) => row !== null);
  if (kept.length < rows.length) onSkipped?.(rows.length - kept.length);
  return kept;
}

function parseTweet(value: unknown): BirdclawTweet | null {
  const row = fieldsOf(value);
  const id = text(row.id);
  // Empty text is a real row: a photo alone, or a like whose text the export withheld.
  if (id === null || typeof row.text !== "string") return null;
  const author = fieldsOf(row.author);
  return {
    id,
    text: row.text,
    createdAt: text(row.createdAt),
    authorHandle: text(author.handle),
    authorName: text(author.displayName),
    likeCount: number(row.likeCount),
    liked: row.liked === true,
    bookmarked: row.bookmarked === true,
    isReplied: typeof row.isReplied === "boolean" ? row.isReplied : null,
    kind: text(row.kind),
    ...((row.match === "strong" || row.match === "weak") && { match: row.match }),
  };
}

function parseInboxItem(value: unknown): BirdclawInboxItem | null {
  const row = fieldsOf(value);
  const id = text(row.id);
  if (id === null || typeof row.text !== "string") return null;
  return {
    id,
    kind: text(row.entityKind) ?? "item",
    title: text(row.title) ?? [...row.text].slice(0, TITLE_CHARACTERS).join(""),
    text: row.text,
    createdAt: text(row.createdAt),
    needsReply: row.needsReply === true,
    score: number(row.score),
    participantHandle: text(fieldsOf(row.participant).handle),
  };
}

/** From `search tweets`, a top-level array. */
export function parseTweets(payload: unknown, onSkipped?: OnSkipped): BirdclawTweet[] {
  return parseRows(payload, parseTweet, onSkipped);
}

/** From `inbox`, an object with `items`. */
export function parseInboxItems(payload: unknown, onSkipped?: OnSkipped): BirdclawInboxItem[] {
  return parseRows(fieldsOf(payload).items, parseInboxItem, onSkipped);
}

/** From the `stats` of `db stats`. Null unless all five are there. */
export function parseCounts(stats: unknown): BirdclawCounts | null {
  const { home, mentions, dms, needsReply, inbox } = fieldsOf(stats);
  return typeof home === "number" &&
    typeof mentions === "number" &&
    typeof dms === "number" &&
    typeof needsReply === "number" &&
    typeof inbox === "number"
    ? { home, mentions, dms, needsReply, inbox }
    : null;
}

/** From the `transport` of `db stats`. Null unless all three fields are there. */
export function parseTransport(transport: unknown): BirdclawTransport | null {
  const { installed, availableTransport, statusText } = fieldsOf(transport);
  return typeof installed === "boolean" &&
    typeof availableTransport === "string" &&
    typeof statusText === "string"
    ? { installed, availableTransport, statusText }
    : null;
}

/** From `sync`: its first few numbers, as `key=value` on one line. */
export function summarizeSyncPayload(payload: unknown): string {
  const numbers = Object.entries(fieldsOf(payload))
    .filter(([, value]) => number(value) !== null)
    .slice(0, SUMMARY_FIELDS);
  return numbers.map(([key, value]) => `${key}=${value}`).join(", ") || "completed";
}

export function parseSyncResult(
  collection: BirdclawSyncCollection,
  payload: unknown,
): BirdclawSyncResult {
  const { ok, partial } = fieldsOf(payload);
  const summary = summarizeSyncPayload(payload) + (partial === true ? MORE_TO_COME : "");
  return { collection, ok: ok !== false, summary };
}

/** From the stdout of `digest`, which is a JSON envelope or the prose itself. */
export function parseDigestText(stdout: string): string {
  const envelope = parseJson(stdout);
  const { digest, text: plain, report, markdown } = fieldsOf(envelope);
  const prose = [digest, plain, report, markdown, stdout].map(text).find((found) => found !== null);
  if (prose === undefined) throw new BirdgateError("bad_json", "The digest came back empty.");
  return prose.trim();
}
