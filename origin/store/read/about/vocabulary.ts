/**
 * The words of an account's posts. They include those of posts that a reader may not see, so a word
 * from here is never shown before a selection has found it.
 */
import { type Resemblance, resemblance } from "../../../search/about/similarity.ts";
import { prepare } from "../../db/connection.ts";
import { backwards } from "../../index/word-counts.ts";
import type { Scope } from "../scope.ts";

const MIN_WORD_LENGTH = 3;
const MAX_WORD_LENGTH = 40;
const LAST_CHARACTER = "\u{10ffff}";

export interface HeldWord {
  word: string;
  posts: number;
}

/** How many posts have the word. */
export function postsWith(scope: Scope, word: string): number {
  return Number(
    prepare(scope, "SELECT posts FROM own_words WHERE word = ?").pluck().get(word) ?? 0,
  );
}

/** Other words that a folded one may stand for: the closest first, and then the commonest. */
export function similarWords(scope: Scope, word: string): (HeldWord & Resemblance)[] {
  const letters = [...word];
  if (letters.length < MIN_WORD_LENGTH || letters.length > MAX_WORD_LENGTH) return [];
  // One slip leaves either the start of a word or its end as it was.
  const neighbours = new Map([
    ...startingAlike(scope, "word", letters),
    ...startingAlike(scope, "backwards", [...backwards(word)]),
  ]);
  neighbours.delete(word);
  return [...neighbours]
    .flatMap(([other, posts]) => {
      const found = resemblance(word, other);
      return found ? { word: other, posts, ...found } : [];
    })
    .sort((a, b) => b.similarity - a.similarity || b.posts - a.posts);
}

function startingAlike(
  scope: Scope,
  column: "word" | "backwards",
  letters: string[],
): [word: string, posts: number][] {
  const { length } = letters;
  const start = (size: number): string => letters.slice(0, size).join("");
  const forTypos = start(Math.max(2, Math.min((length - 1) >> 1, 4)));
  // An ending needs a stem of three letters in common, and a compound a part of four.
  const forOthers = start(column === "word" && length <= 7 ? 3 : 4);
  const inRange = (name: string): string =>
    `SELECT word, posts FROM own_words WHERE ${column} BETWEEN :${name} AND :${name} || :last`;
  return prepare<[string, number]>(
    scope,
    `${inRange("forTypos")} AND abs(length(word) - :length) <= 1 UNION ALL ${inRange("forOthers")}`,
  )
    .safeIntegers(false)
    .raw()
    .all({ forTypos, forOthers, length, last: LAST_CHARACTER });
}
