import { COLLECTIONS, type Collection } from "./records.ts";

/** What a person can list or count, and the stored collections that each is made of. */
export const VIEWS = {
  home: ["timeline", "authored"],
  mentions: ["mentions"],
  authored: ["authored"],
  likes: ["likes"],
  bookmarks: ["bookmarks"],
  all: COLLECTIONS,
} as const satisfies Record<string, readonly Collection[]>;

export type View = keyof typeof VIEWS;

export const VIEW_NAMES = Object.keys(VIEWS) as View[];

export function viewsOf(collection: string): View[] {
  return VIEW_NAMES.filter((view) => VIEWS[view].some((member) => member === collection));
}

/** SQL: the row of `tweets` under this alias is neither deleted nor an edit's earlier version. */
export function visible(tweet: string): string {
  return `(NOT ${tweet}.is_deleted AND ${tweet}.superseded_by IS NULL)`;
}

/**
 * SQL: `:account` holds that row in the view. This, and never the index, authorises a read.
 * Without the `+`, SQLite weighs the bound value against the partial indexes of `tweets`, and so
 * plans the statement anew at every call.
 */
export function held(tweet: string, view: View = "all"): string {
  const collections = VIEWS[view].map((name) => `'${name}'`).join(", ");
  return `EXISTS (
    SELECT 1 FROM holdings WHERE tweet_id = ${tweet}.id AND account = +:account
    ${view === "all" ? "" : `AND +collection IN (${collections})`})`;
}

/** SQL: `:account` has replied to that row, in any of its versions. */
export function answered(tweet: string): string {
  const repliedTo = (id: string): string => `EXISTS (
    SELECT 1 FROM tweets reply
    WHERE reply.reply_to_id = ${id} AND ${visible("reply")} AND ${held("reply", "authored")})`;
  return `(${repliedTo(`${tweet}.id`)} OR EXISTS (
    SELECT 1 FROM tweets earlier
    WHERE earlier.superseded_by = ${tweet}.id AND ${repliedTo("earlier.id")}))`;
}
