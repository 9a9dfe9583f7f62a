/** The Markdown that a checked summary can hold: headings, lists, emphasis and our own links. */
import type { ComponentChildren } from "preact";
import { OutsideLink, ViewLink } from "./links.tsx";

const INLINE =
  /\\(?<escaped>[!-/:-@[-`{-~])|\[(?<label>(?:\\.|[^\\\]])*)\]\((?<href>[^\s)]+)\)|\*\*(?<strong>.+?)\*\*|\*(?<emphasis>[^\s*][^*]*)\*|`(?<code>[^`]+)`|(?<plain>[^\\[*`]+|.)/gsu;
const BULLET = /^\s*[-*+] +/;

export function Markdown({ text }: { text: string }) {
  // The first line is the period's name, which the page shows already.
  const lines = text
    .split("\n")
    .slice(1)
    .filter((line) => line.trim() !== "");
  return (
    <div class="card prose">
      {lines.map((line) =>
        /^#{1,6} /.test(line) ? (
          <h3>{inline(line.replace(/^#+ /, ""))}</h3>
        ) : (
          <p>{inline(line.replace(BULLET, "• "))}</p>
        ),
      )}
    </div>
  );
}

function inline(text: string): ComponentChildren {
  return [...text.matchAll(INLINE)].map(({ groups = {} }) => {
    const { escaped, label = "", href, strong, emphasis, code, plain } = groups;
    if (strong) return <strong>{inline(strong)}</strong>;
    if (emphasis) return <em>{inline(emphasis)}</em>;
    if (code) return <code>{code}</code>;
    if (!href) return escaped ?? plain;
    const thread = /^https:\/\/x\.com\/.*status\/(\d+)$/.exec(href)?.[1];
    return thread ? (
      <ViewLink to={{ thread }}>{inline(label)}</ViewLink>
    ) : (
      <OutsideLink href={href}>{inline(label)}</OutsideLink>
    );
  });
}
