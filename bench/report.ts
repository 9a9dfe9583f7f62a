/** Prints the figures as the rows of a Markdown table. */

export type Target = { atMost: number } | { fasterBy: number };

export interface Comparison {
  work: string;
  ms: number;
  baseline: string;
  baselineMs: number;
  target?: Target;
}

export function heading(title: string): void {
  console.log(
    `\n### ${title}\n\n| Work | Measured | Baseline | Ratio | Target | |\n|---|--:|---|--:|--:|---|`,
  );
}

export function compare({ work, ms, baseline, baselineMs, target }: Comparison): void {
  const isSpeedUp = target !== undefined && "fasterBy" in target;
  const ratio = isSpeedUp ? baselineMs / ms : ms / baselineMs;
  const bound = target && ("fasterBy" in target ? target.fasterBy : target.atMost);
  row(
    [
      work,
      duration(ms),
      `${baseline}: ${duration(baselineMs)}`,
      `${ratio.toFixed(ratio < 2 ? 2 : 1)}×${isSpeedUp ? " faster" : ""}`,
      bound ? `${isSpeedUp ? "≥" : "≤"} ${bound}×` : "",
    ],
    bound === undefined ? undefined : isSpeedUp ? ratio >= bound : ratio <= bound,
  );
}

export function row(cells: string[], isMet: boolean | undefined): void {
  const verdict = isMet === undefined ? "" : isMet ? "met" : "**missed**";
  console.log(`| ${[...cells, verdict].join(" | ")} |`);
}

export function duration(ms: number): string {
  return ms < 1000 ? `${Number(ms.toPrecision(3))} ms` : `${(ms / 1000).toPrecision(3)} s`;
}

export function sizeName(tweets: number): string {
  return tweets < 1e6 ? `${tweets / 1e3}k` : `${tweets / 1e6}M`;
}
