/**
 * What is left to read of one collection. A run opens a gap at the top, for whatever is new, and
 * then reads the gaps newest first. One that it does not close is kept for the next run.
 */
import { z } from "zod";
import type { SyncCollection, SyncProgram } from "../../contract/triage.ts";
import type { Page, PageRequest } from "./client.ts";

/** Liking an old post again moves it above new ones, so one known post is not yet the end. */
const KNOWN_IN_A_ROW_TO_STOP = 3;

const id = z.string().regex(/^\d+$/);

const gapSchema = z.object({
  /** The newest id held when the gap opened. Absent if nothing was: it runs to the feed's end. */
  sinceId: id.optional(),
  /** The last item read. The gap lies below it. */
  lastId: id.optional(),
  read: z.number(),
  knownInARow: z.number(),
  resume: z
    .object({
      program: z.string(),
      token: z.string(),
      /** A token belongs to the query that it came from. */
      untilId: id.optional(),
      /** We had to start again from the top, and have not got back to `lastId` yet. */
      isSeeking: z.boolean(),
    })
    .optional(),
});

const cursorSchema = z.object({ newestId: id.optional(), gaps: z.array(gapSchema) });

export type Gap = z.infer<typeof gapSchema>;
export type Cursor = z.infer<typeof cursorSchema>;

export function parseCursor(json: string): Cursor {
  return cursorSchema.parse(JSON.parse(json));
}

/** Likes and bookmarks are in the order of saving, about which their ids say nothing. */
function isInIdOrder(collection: SyncCollection): boolean {
  return collection !== "likes" && collection !== "bookmarks";
}

/** The cursor with which a run begins. An export is complete up to `exportedId`, its newest. */
export function beginRun(cursor: Cursor, exportedId: string | undefined): Cursor {
  const newestId = larger(cursor.newestId, exportedId);
  const gaps = cursor.gaps
    .filter((gap) => !isAtMost(gap.lastId, exportedId))
    .map((gap) => {
      const sinceId = larger(gap.sinceId, exportedId);
      return sinceId === gap.sinceId ? gap : { ...gap, sinceId, resume: undefined };
    });
  // A gap of which nothing has been read is already at the top.
  if (gaps[0] && gaps[0].lastId === undefined) return { newestId, gaps };
  return { newestId, gaps: [{ sinceId: newestId, read: 0, knownInARow: 0 }, ...gaps] };
}

export function nextRequest(gap: Gap, program: SyncProgram, size: number): PageRequest {
  const { sinceId, lastId, resume } = gap;
  return resume?.program === program
    ? { size, sinceId, untilId: resume.untilId, token: resume.token }
    : { size, sinceId, untilId: lastId };
}

export interface Step {
  collection: SyncCollection;
  program: SyncProgram;
  request: PageRequest;
  page: Page;
  /** The page's items that the collection did not hold before. */
  added: ReadonlySet<string>;
}

/** The cursor after a page of its first gap. */
export function advance(cursor: Cursor, step: Step): Cursor {
  const [gap, ...older] = cursor.gaps;
  const rest = gap && narrow(gap, step);
  const newestId = step.page.ids.reduce(larger, cursor.newestId);
  return { newestId, gaps: rest ? [rest, ...older] : older };
}

function narrow(gap: Gap, step: Step): Gap | undefined {
  const { collection, program, request, page, added } = step;
  if (page.nextToken === undefined) return undefined;

  const unread = itemsBelow(gap, step);
  const lastId = unread?.at(-1) ?? gap.lastId;
  const knownInARow = (unread ?? []).reduce(
    (count, id) => (added.has(id) ? 0 : count + 1),
    gap.knownInARow,
  );
  const isClosed = isInIdOrder(collection)
    ? isAtMost(lastId, gap.sinceId)
    : knownInARow >= KNOWN_IN_A_ROW_TO_STOP;
  if (isClosed) return undefined;

  return {
    sinceId: gap.sinceId,
    lastId,
    read: gap.read + (unread?.length ?? 0),
    knownInARow,
    resume: { program, token: page.nextToken, untilId: request.untilId, isSeeking: !unread },
  };
}

/** The page's items that lie in the gap, or undefined if it cannot be shown to reach the gap. */
function itemsBelow({ lastId, resume }: Gap, { collection, page }: Step): string[] | undefined {
  if (lastId === undefined) return page.ids;
  if (isInIdOrder(collection)) return page.ids.filter((id) => !isAtMost(lastId, id));
  if (!page.fromTop && !resume?.isSeeking) return page.ids;
  const position = page.ids.indexOf(lastId);
  return position < 0 ? undefined : page.ids.slice(position + 1);
}

function isAtMost(id: string | undefined, limit: string | undefined): boolean {
  return id !== undefined && limit !== undefined && BigInt(id) <= BigInt(limit);
}

function larger(a: string | undefined, b: string | undefined): string | undefined {
  return a === undefined || isAtMost(a, b) ? b : a;
}
