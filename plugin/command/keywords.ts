/** The words of an English sentence that are worth an exact search. */

/** Every word of a query must match, so these would only hide results. */
export const FILLER = wordSet(`a an the and or of to in on at by for from with over during about
  that this my me i i'd i've is are was were it ever earlier please thanks`);
export const REQUEST_WORDS =
  wordSet(`what what's which who when did do does have has had can could would
  you hey hi any anything all some something everything there show find search look up list get give
  tell see read pull check last latest recent recently newest new top own tweet tweets tweeted post
  posts posted say said write wrote written authored like likes liked favorite favorites favourite
  favourites bookmark bookmarks bookmarked save saved mention mentions mentioned mentioning timeline
  feed home twitter x archive birdclaw birdgate summarize summarise`);

function wordSet(words: string): Set<string> {
  return new Set(words.split(/\s+/));
}

export function keywords(text: string, ...ignored: Set<string>[]): string[] {
  return (text.replace(/[“”]/g, '"').match(/"[^"]+"|[^\s"]+/g) ?? [])
    .map((word) => word.replace(/^[('‘]+|[?!.,;:)'’]+$/g, ""))
    .filter(
      (word) =>
        word === "OR" || !ignored.some((words) => words.has(word.toLowerCase().replace("’", "'"))),
    )
    .filter(Boolean);
}

/** For a CLI that lacks `--about`. Only letters are kept, so that no text is read as syntax. */
export function exactWordsFor(about: string): string {
  const plain = about.replace(/[^\p{L}\p{M}\p{N}\p{So}'’+#]+/gu, " ");
  const words = keywords(plain.replace(/\b(?:OR|AND|NOT)\b/g, " "), FILLER, REQUEST_WORDS);
  return words.length > 0 ? words.join(" ") : `"${plain.trim()}"`;
}
