import type { TextRange } from "../../../contract/api/browse.ts";

/** A stretch of a post's text: plain, a web link, or a `#tag` or `@name`. */
export interface Segment {
  href?: string;
  isTerm?: boolean;
  /** The stretch, cut where a match begins or ends. */
  parts: { text: string; isMatch: boolean }[];
}

/** Scripts that set no space after a link, their punctuation, and emoji. */
const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}\u3000-\u303f\uff00-\uffef\p{Extended_Pictographic}`;
// Format characters end a link, so that none can disguise where it leads.
const NEVER_IN_LINK = String.raw`\s<>"\p{C}`;
const TERM = String.raw`(?<![\p{L}\p{N}_/&])(?:@\w+|#\p{N}*[\p{L}_][\p{L}\p{M}\p{N}_]*)`;
const SPECIAL = new RegExp(`https?://[^${NEVER_IN_LINK}${UNSPACED}]+|${TERM}`, "giu");
const WHOLE_LINK = new RegExp(`^[^${NEVER_IN_LINK}]+$`, "u");

/** The address if it is one on the web. Anything else must not become a link. */
export function webLink(address: string | undefined): string | undefined {
  if (address === undefined || !URL.canParse(address)) return undefined;
  const url = new URL(address);
  // `https://bank.example@evil.example` reads as one host and leads to another.
  const isHonest = url.username === "" && url.password === "";
  return isHonest && ["http:", "https:"].includes(url.protocol) ? url.href : undefined;
}

/**
 * Splits a text for display. Joined, the parts are the text again. `urls` are the post's own links,
 * which alone can tell Japanese in an address from Japanese after one.
 */
export function segments(
  text: string,
  matches: readonly TextRange[] = [],
  urls: readonly string[] = [],
): Segment[] {
  const found: Segment[] = [];
  let position = 0;
  const take = (end: number, role?: Omit<Segment, "parts">) => {
    if (end > position) found.push({ ...role, parts: cut(text, position, end, matches) });
    position = end;
  };
  for (const { 0: special, index } of text.matchAll(SPECIAL)) {
    if (index < position) continue;
    take(index);
    if (/^[@#]/.test(special)) take(index + special.length, { isTerm: true });
    else {
      const address = urls
        .filter((url) => text.startsWith(url, index) && WHOLE_LINK.test(url))
        .reduce((a, b) => (b.length > a.length ? b : a), withoutPunctuation(special));
      // X cuts a long repost anywhere, and half an address leads somewhere else.
      take(index + address.length, address.includes("…") ? {} : { href: webLink(address) });
    }
  }
  take(text.length);
  return found;
}

/** A sentence's closing marks are not part of a link, but a bracket that the link opened is. */
function withoutPunctuation(address: string): string {
  const closers = address.includes("(") ? ".,;:!?'’”]" : ".,;:!?'’”])";
  let end = address.length;
  while (closers.includes(address[end - 1] ?? " ")) end--;
  return address.slice(0, end);
}

function cut(text: string, start: number, end: number, matches: readonly TextRange[]) {
  const inner = matches
    .flatMap((match) => [match.start, match.end])
    .filter((edge) => edge > start && edge < end);
  const edges = [...new Set([start, ...inner])].sort((a, b) => a - b);
  return edges.map((from, index) => ({
    text: text.slice(from, edges[index + 1] ?? end),
    isMatch: matches.some((match) => match.start <= from && from < match.end),
  }));
}
