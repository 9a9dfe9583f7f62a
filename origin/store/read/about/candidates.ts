/** A first, rough order of the posts that have any clue. It authorises nothing. */
import { prepare } from "../../db/connection.ts";
import type { Selection } from "../selection.ts";
import { anyForm, type HeldClue, type HeldForm } from "./weigh.ts";

/** A form that more posts have than this is looked for only among those that have a rarer one. */
const MIN_LIST_LENGTH = 2000;
const LIST_SHARE_OF_ARCHIVE = 0.015;

/** Forms of one clue that are worth about the same, and so are looked up together. */
interface Lookup {
  clue: number;
  expression: string;
  value: number;
  posts: number;
}

/** Best first, and of equals the newest. */
export function roughOrder(
  selection: Selection,
  clues: HeldClue[],
  archivePosts: number,
): bigint[] {
  const maxPosts = Math.max(MIN_LIST_LENGTH, Math.round(archivePosts * LIST_SHARE_OF_ARCHIVE));
  const { scope, parameters } = selection;
  // Reading each post is slow, and needed only where unwanted ones could fill a list.
  const rowCheck = selection.isMostlyIndexed
    ? ""
    : `CROSS JOIN own_tweets t ON t.id = own_tweet_index.rowid AND ${selection.conditions}`;
  const statement = prepare<bigint>(
    scope,
    `SELECT own_tweet_index.rowid FROM own_tweet_index (:match) ${rowCheck}
     WHERE own_tweet_index.rowid BETWEEN :lowestId AND :highestId ORDER BY 1 DESC LIMIT +:limit`,
  ).pluck();
  const find = (...expressions: string[]): bigint[] =>
    statement.all({
      ...parameters,
      match: selection.narrow(expressions.join(" AND ")),
      limit: BigInt(maxPosts),
    });

  const lookups = clues.flatMap((clue, at) => (clue.isContent ? lookupsOf(clue, at) : []));
  const lists = new Map(lookups.map((lookup) => [lookup, find(lookup.expression)]));
  const isWhole = (lookup: Lookup): boolean => (lists.get(lookup)?.length ?? 0) < maxPosts;
  const common = lookups.filter((lookup) => !isWhole(lookup)).sort((a, b) => a.posts - b.posts);
  const rare = lookups.filter((lookup) => isWhole(lookup) && lists.get(lookup)?.length);

  // The list of a common form holds only its newest posts. Add the older ones that may matter.
  const anchors =
    rare.length > 0 ? [`(${rare.map(({ expression }) => expression).join(" OR ")})`] : [];
  const [rarest, second] = common.filter(
    (lookup, at) => common.findIndex(({ clue }) => clue === lookup.clue) === at,
  );
  if (rarest && second) anchors.push(`(${rarest.expression} AND ${second.expression})`);
  for (const lookup of anchors.length > 0 ? common : []) {
    lists.get(lookup)?.push(...find(`(${anchors.join(" OR ")})`, lookup.expression));
  }

  const totals = new Map<bigint, { total: number; lastClue: number }>();
  for (const [{ clue, value }, ids] of lists) {
    for (const id of ids) {
      const entry = totals.get(id);
      if (!entry) totals.set(id, { total: value, lastClue: clue });
      else if (entry.lastClue !== clue) {
        entry.total += value;
        entry.lastClue = clue;
      }
    }
  }
  return [...totals]
    .sort(([idA, a], [idB, b]) => b.total - a.total || (idA < idB ? 1 : -1))
    .map(([id]) => id);
}

/** The more valuable first, since a post counts for a clue only once. */
function lookupsOf({ forms }: HeldClue, clue: number): Lookup[] {
  const top = Math.max(...forms.filter((form) => form.posts > 0).map((form) => form.value), 0);
  const isClose = (form: HeldForm): boolean => form.value >= 0.7 * top;
  return [forms.filter(isClose), forms.filter((form) => !isClose(form))]
    .filter((group) => group.length > 0)
    .map((group) => ({
      clue,
      expression: anyForm(group),
      value: Math.min(Math.max(...group.map((form) => form.value)), top || Infinity),
      posts: group.reduce((sum, form) => sum + form.posts, 0),
    }));
}
