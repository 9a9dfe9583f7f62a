/** One page of the posts that are most like a description. */
import { BirdgateError } from "../../../../contract/errors.ts";
import type { Tweet } from "../../../../contract/tweets.ts";
import type { RequestWithMeaning } from "../../../search/about/meaning.ts";
import { createTweetLookup } from "../lookup.ts";
import type { Selection } from "../selection.ts";
import { rankAbout } from "./fused.ts";
import type { Ranked } from "./words.ts";

const ONLY_WEAK_NOTE =
  "These are all weak matches: each has only a small part of the description. The post may not be in the archive, or may use other words.";
const NOTHING_NOTE =
  "No post resembles the description. The post may not be in the archive, or may use other words or another language.";

/** Up to `count` posts, from after the request's cursor. */
export function findAbout(
  selection: Selection,
  request: RequestWithMeaning & { about: string },
  count: number,
): { items: Tweet[]; notes: string[] } {
  const { ranking, notes } = rankAbout(selection, request);
  const ranked = pageOf(ranking, request.untilId, count);
  const lookUp = createTweetLookup(selection.scope);
  const items = ranked.flatMap(({ id, isWeak }): Tweet | [] => {
    const tweet = lookUp(id);
    return tweet ? { ...tweet, match: isWeak ? "weak" : "strong" } : [];
  });

  if (
    request.untilId === undefined &&
    ranked.slice(0, request.limit).every(({ isWeak }) => isWeak)
  ) {
    notes.unshift(ranked.length > 0 ? ONLY_WEAK_NOTE : NOTHING_NOTE);
  }
  return { items, notes };
}

function pageOf(ranking: Iterable<Ranked>, afterId: string | undefined, count: number): Ranked[] {
  const page: Ranked[] = [];
  let hasBegun = afterId === undefined;
  for (const post of ranking) {
    if (hasBegun && page.push(post) === count) break;
    hasBegun ||= String(post.id) === afterId;
  }
  if (hasBegun) return page;
  throw new BirdgateError(
    "invalid_cursor",
    "`untilId` is not among the matches. Use `nextCursor` as given, with the same other arguments.",
  );
}
