import type { TextRange } from "../../../contract/api/browse.ts";

/** A stretch of a post's text: plain, a web link, or a `#tag` or `@name`. */
export interface Segment {
  href?: string;
  isTerm?: boolean;
  /** The stretch, cut where a match begins or ends. */
  parts: { text: string; isMatch: boolean }[];
}

// Format characters end a link, so that none can disguise where it leads.
const SPECIAL =
  /https?:\/\/[^\s<>"\p{C}、。，（）「」]+|(?<![\p{L}\p{N}_/&])(?:@\w+|#\p{N}*[\p{L}_][\p{L}\p{M}\p{N}_]*)/giu;

/** The address if it is one on the web. Anything else must not become a link. */
export function webLink(address: string | undefined): string | undefined {
  if (address === undefined || !URL.canParse(address)) return undefined;
  const url = new URL(address);
  // `https://bank.example@evil.example` reads as one host and leads to another.
  const isHonest = url.username === "" && url.password === "";
  return isHonest && ["http:", "https:"].includes(url.protocol) ? url.href : undefined;
}

/** Splits a text for display. Joined, the parts are the text again. */
export function segments(text: string, matches: readonly TextRange[] = []): Segment[] {
  const found: Segment[] = [];
  let position = 0;
  const take = (end: number, role?: Omit<Segment, "parts">) => {
    if (end > position) found.push({ ...role, parts: cut(text, position, end, matches) });
    position = end;
  };
  for (const { 0: special, index } of text.matchAll(SPECIAL)) {
    take(index);
    if (/^[@#]/.test(special)) take(index + special.length, { isTerm: true });
    else {
      const address = withoutPunctuation(special);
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
