/** Says when the query's words, taken as a description, would find a post. */
import type { SearchRequest } from "../../../../contract/tweets.ts";
import { edited, partsOf, removal } from "../../../search/edits.ts";
import { rankByWords } from "../about/words.ts";
import type { Scope } from "../scope.ts";
import { selectPosts } from "../selection.ts";
import { findsAny, type Hint } from "./trial.ts";

/** It goes by words alone, so that an exact search never loads a model. */
export function offerAbout(scope: Scope, request: SearchRequest): Hint | undefined {
  const { query = "" } = request;
  const parts = partsOf(query).filter(({ kind, isExcluded }) => kind !== "filter" && !isExcluded);
  const words = parts.filter(({ kind }) => kind === "text").map(({ text }) => text);
  const about = words.join(" ").replace(/["“”„*]/g, "");
  // Filters and exclusions stay, and narrow the description as they did the words.
  const changed = { ...request, about, query: edited(query, parts.map(removal)), sort: undefined };
  if (about === "" || !findsAny(scope, changed)) return undefined;

  const [best] = rankByWords(selectPosts(scope, changed), about);
  if (!best || best.isWeak) return undefined;
  return {
    note: `There are close matches. To see them, search with \`about\` (--about): ${about}`,
    suggestion: { label: "Show close matches", request: changed },
  };
}
