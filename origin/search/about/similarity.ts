/** How likely one folded word is to be meant by another. It needs no stemmer, and so no language. */

export interface Resemblance {
  /** From 0, for unrelated words, to 1. */
  similarity: number;
  kind: "ending" | "typo" | "compound";
}

const MAX_ENDING = 4;
const MIN_COMPOUND_PART = 4;

export function resemblance(asked: string, held: string): Resemblance | undefined {
  // 2018 is no misspelling of 2019.
  if (/\d/.test(asked) && /\d/.test(held)) return undefined;
  const ending = asOtherEnding(asked, held);
  const typo = asTypo(asked, held);
  const compound = asCompound(asked, held);
  const similarity = Math.max(ending, typo, compound);
  if (similarity === 0) return undefined;
  return { similarity, kind: ending > 0 ? "ending" : typo > 0 ? "typo" : "compound" };
}

/** `map` and `maps`, `generate` and `generator`. */
function asOtherEnding(a: string, b: string): number {
  let stem = 0;
  while (stem < a.length && a[stem] === b[stem]) stem++;
  const [shortEnd = 0, longEnd = 0] = [a.length - stem, b.length - stem].sort((x, y) => x - y);
  const isExtension = shortEnd === 0;
  const maxEnding = isExtension ? Math.min(stem + 1, MAX_ENDING + 1) : Math.min(stem - 1, MAX_ENDING);
  const minStem = isExtension ? 3 : 4;
  if (stem < minStem || longEnd > maxEnding) return 0;
  const unshared = (shortEnd + longEnd) / (a.length + b.length);
  // On the shortest stem, chance alone gives pairs such as `bread` and `break`.
  return (stem === minStem ? 0.8 : 0.95) - 0.6 * unshared;
}

/** The shorter a word, the likelier that one letter makes it another word. */
function asTypo(asked: string, held: string): number {
  const length = Math.max(asked.length, held.length);
  const allowed = length >= 8 ? 2 : length >= 4 ? 1 : 0;
  if (Math.abs(asked.length - held.length) > allowed) return 0;
  const slips = editDistance(asked, held);
  return slips > allowed ? 0 : 1 - (1.6 * slips) / length;
}

/** `slider` and `rangeslider`. It also covers an article that is written joined to its noun. */
function asCompound(asked: string, held: string): number {
  const [part, whole] = asked.length < held.length ? [asked, held] : [held, asked];
  if (part.length < MIN_COMPOUND_PART || !(whole.startsWith(part) || whole.endsWith(part)))
    return 0;
  // A post with the whole has all that was asked for. One with a part has only that share of it.
  if (part === asked) return part.length > MIN_COMPOUND_PART ? 0.65 : 0.5;
  return (0.85 * part.length) / whole.length;
}

/** Letters added, dropped, changed or swapped with a neighbour. */
function editDistance(a: string, b: string): number {
  let twoBack: number[] = [];
  let previous = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let row = 1; row <= a.length; row++) {
    const current = [row];
    for (let column = 1; column <= b.length; column++) {
      const isSwap = a[row - 1] === b[column - 2] && a[row - 2] === b[column - 1];
      current[column] = Math.min(
        (previous[column] ?? Infinity) + 1,
        (current[column - 1] ?? Infinity) + 1,
        (previous[column - 1] ?? Infinity) + (a[row - 1] === b[column - 1] ? 0 : 1),
        isSwap ? (twoBack[column - 2] ?? Infinity) + 1 : Infinity,
      );
    }
    [twoBack, previous] = [previous, current];
  }
  return previous[b.length] ?? 0;
}
