/** Hints about the words of a query: which of them match nothing, and what to write instead. */
import type { SearchRequest } from "../../../../contract/tweets.ts";
import { edited, type Part, partsOf, removal } from "../../../search/edits.ts";
import { fold } from "../../../search/fold.ts";
import { wordsOf } from "../../../search/tokens.ts";
import type { Selection } from "../selection.ts";
import { mistypedOperators } from "./syntax.ts";
import { explained, findsAny, type Hint, tryQuery } from "./trial.ts";

/** Each costs a search. */
const MAX_CHECKED_PARTS = 12;

export function explainWords({ scope, views }: Selection, request: SearchRequest): Hint[] {
  const { query = "", resource, liked, bookmarked } = request;
  const mistyped = mistypedOperators(request);
  const hints: Hint[] = mistyped.map(({ explanation }) => ({ note: explanation }));
  const parts = partsOf(query)
    .filter(isSought)
    .filter((part) => !mistyped.some(({ edit }) => edit.start === part.start));
  const missing = parts
    .slice(0, MAX_CHECKED_PARTS)
    .filter(({ text }) => !findsAny(scope, { resource, liked, bookmarked, query: text }));

  if (missing.length === 0) {
    if (hints.length > 0 || parts.length < 2 || parts.length > MAX_CHECKED_PARTS) return hints;
    return [{ note: "Each word has matches, but no post matches the whole search." }];
  }
  const place = views.includes("all") ? "" : ` in ${views.join(" and ")}`;
  const reason = `Nothing${place} matches ${missing.map(quoted).join(" or ")}.`;
  const rest = missing.length < parts.length ? edited(query, missing.map(removal)) : undefined;
  return [...hints, explained(reason, tryQuery(scope, request, rest))];
}

/** Words and people. A date or a trait narrows a search, but is not what it looks for. */
function isSought({ kind, text, isExcluded }: Part): boolean {
  if (isExcluded) return false;
  return kind === "text" ? wordsOf(fold(text)).length > 0 : /^(?:from|to):/i.test(text);
}

function quoted({ text }: Part): string {
  return /^["“”„]/.test(text) ? text : `“${text}”`;
}
