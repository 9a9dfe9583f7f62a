/** Says when the query's words, taken as a description, would find a post. */
import type { SearchRequest } from "../../../../contract/tweets.ts";
import { asDescription } from "../../../search/about/from-query.ts";
import { rankByWords } from "../about/words.ts";
import type { Scope } from "../scope.ts";
import { selectPosts } from "../selection.ts";
import { findsAny, type Hint } from "./trial.ts";

/** It goes by words alone, so that an exact search never loads a model. */
export function offerAbout(scope: Scope, request: SearchRequest): Hint | undefined {
  const changed = asDescription(request);
  if (!changed || !findsAny(scope, changed)) return undefined;

  const { about } = changed;
  const [best] = rankByWords(selectPosts(scope, changed), about);
  if (!best || best.isWeak) return undefined;
  return {
    note: `There are close matches. To see them, search with \`about\` (--about): ${about}`,
    suggestion: { label: "Show close matches", request: changed },
  };
}
