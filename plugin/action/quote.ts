/**
 * Other people's text, made fit for a chat that renders Markdown and that a model may read back:
 * it stays inside its quotation, and cannot add an image, a disguised link or HTML.
 */

const EXCERPT_CHARACTERS = 280;
const ACTIVE_MARKUP = /[\\[<`]/g;
const EMPHASIS = /[*~$]|\b_|_\b|^[#>+-](?=\s|[#>-])/g;
/** Of any link but one to a post on X. */
const SCHEME = /https?:\/\/(?!x\.com\/[\w/]+\/status\/\d+[).,]*(?: |$))/gi;

function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, " ").trim();
}

/** The web client loads a bare link to an image or a video, which tells its owner who is reading. */
function withoutSchemes(line: string): string {
  const shorter = line.replace(SCHEME, "");
  // Taking one out can join the halves of another.
  return shorter === line ? line : withoutSchemes(shorter);
}

/** On one line, cut to the length of a post, with no markup. */
export function plain(text: string): string {
  const characters = [...oneLine(text)];
  const excerpt = withoutSchemes(characters.slice(0, EXCERPT_CHARACTERS).join(""));
  const cut = characters.length > EXCERPT_CHARACTERS ? "…" : "";
  return excerpt.replace(ACTIVE_MARKUP, "\\$&").replace(EMPHASIS, "\\$&") + cut;
}

/** All of it as a block quote, which keeps its headings, lists and emphasis. */
export function blockQuote(prose: string): string {
  return prose
    .split(/\r?\n/)
    .map((line) => `> ${withoutSchemes(oneLine(line)).replace(ACTIVE_MARKUP, "\\$&")}`.trimEnd())
    .join("\n");
}
