/** The text on one line, cut to that many UTF-16 units and never inside a surrogate pair. */
export function excerpt(text: string, maxLength: number): string {
  const line = text.replace(/\s+/g, " ").trim();
  if (line.length <= maxLength) return line;
  return `${line.slice(0, maxLength - 1).replace(/[\ud800-\udbff]$| $/, "")}…`;
}
