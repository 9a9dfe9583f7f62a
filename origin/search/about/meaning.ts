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
const WEAK_LIKENESS = 0.1;
const STRONG_LIKENESS = 0.55;
/** The words' share of the score. Theirs is counted in parts of the best match by words. */
const WORD_SHARE = 0.3;
/** What four or five rare words score. A weak match with less must not crowd out a paraphrase. */
const CONVINCING_WORDS = 30;

/** `similarity` is the post's cosine with the description. Undefined when it is no match at all. */
export function fuse(
  byWords: Score | undefined,
  bestByWords: number,
  similarity: number | undefined,
  { chance }: Meaning,
): Score | undefined {
  // From 0 to 1 for any model, where cosines are not: some put even unrelated texts at 0.7.
  const likeness =
    similarity !== undefined && similarity > chance ? (similarity - chance) / (1 - chance) : 0;
  if (!byWords && likeness < WEAK_LIKENESS) return undefined;
  const trust = byWords?.isWeak ? Math.min(byWords.score / CONVINCING_WORDS, 1) : 1;
  const words = byWords ? (trust * byWords.score) / bestByWords : 0;
  // A post that is not embedded yet is taken to be as alike as its words suggest.
  const meaning = similarity === undefined ? words * STRONG_LIKENESS : likeness;
  return {
    score: WORD_SHARE * words + (1 - WORD_SHARE) * meaning,
    isWeak: (byWords?.isWeak ?? true) && likeness < STRONG_LIKENESS,
  };
}
