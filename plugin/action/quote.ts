/**
 * Other people's text, made fit for a chat that renders Markdown and that a model may read back:
 * it stays inside its quotation, and cannot add an image, a disguised link or HTML.
 */

const EXCERPT_CHARACTERS = 280;
const LINK = String.raw`https?://[^\s<>[\]\\\x60]+`;
const ACTIVE_MARKUP = String.raw`[\\[<\x60]`;
const EMPHASIS = String.raw`[*~$]|\b_|_\b|^[#>+-](?=\s|[#>-])`;

function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, " ").trim();
}

/** A backslash inside a bare link would become part of its address. */
function escaped(text: string, markup: string): string {
  return text.replace(
    new RegExp(`(${LINK})|${markup}`, "g"),
    (found, link) => link ?? `\\${found}`,
  );
}

/** On one line, cut to the length of a post, with no markup. */
export function plain(text: string): string {
  const characters = [...oneLine(text)];
  const cut = characters.length > EXCERPT_CHARACTERS ? "…" : "";
  return `${escaped(characters.slice(0, EXCERPT_CHARACTERS).join(""), `${ACTIVE_MARKUP}|${EMPHASIS}`)}${cut}`;
}

/** All of it as a block quote, which keeps its headings, lists and emphasis. */
export function blockQuote(prose: string): string {
  return prose
    .split(/\r?\n/)
    .map((line) => `> ${escaped(oneLine(line), ACTIVE_MARKUP)}`.trimEnd())
    .join("\n");
}
