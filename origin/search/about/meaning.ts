/** What the model makes of a description, and how that is weighed against its words. */
import type { SearchRequest } from "../../../contract/tweets.ts";
import type { Score } from "./score.ts";

export interface Meaning {
  modelId: string;
  vector: number[];
  /** The description's cosine with random letters. A post has to do better to count as like it. */
  chance: number;
}

/** Queries do not run the model: whoever asks adds this. Absent when no model is installed. */
export type RequestWithMeaning = SearchRequest & { meaning?: Meaning | "failed" };

/** From this likeness a post is returned though it has none of the words, and from that it is strong. */
const WEAK_LIKENESS = 0.15;
const STRONG_LIKENESS = 0.55;
/** The words' share of the score. Theirs is counted in parts of the best match by words. */
const WORD_SHARE = 0.4;
/** When even the best match by words is weak, meaning should decide. */
const WEAK_WORDS = 0.5;

/** `similarity` is the post's cosine with the description. Undefined when it is no match at all. */
export function fuse(
  byWords: Score | undefined,
  bestByWords: number,
  similarity: number | undefined,
  { chance }: Meaning,
): Score | undefined {
  const likeness = ((similarity ?? chance) - chance) / (1 - chance);
  if (!byWords && !(likeness >= WEAK_LIKENESS)) return undefined;
  const words = byWords ? (byWords.score / bestByWords) * (byWords.isWeak ? WEAK_WORDS : 1) : 0;
  return {
    score: WORD_SHARE * words + (1 - WORD_SHARE) * (similarity ?? words),
    isWeak: (byWords?.isWeak ?? true) && !(likeness >= STRONG_LIKENESS),
  };
}
