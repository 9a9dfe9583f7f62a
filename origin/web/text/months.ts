import type { MonthCount } from "../../../contract/api/browse.ts";

export function nextMonth(month: string): string {
  const date = new Date(month);
  date.setUTCMonth(date.getUTCMonth() + 1);
  return date.toISOString().slice(0, 7);
}

export function monthName(month: string, style: "long" | "short" = "long"): string {
  return new Date(month).toLocaleDateString("en", {
    month: style,
    year: "numeric",
    timeZone: "UTC",
  });
}

/** Every month from the first to the last, so that a quiet year takes its room on the chart. */
export function everyMonth(months: MonthCount[]): MonthCount[] {
  const counts = new Map(months.map(({ month, count }) => [month, count]));
  const known = [...counts.keys()].sort();
  const last = known.at(-1) ?? "";
  const filled: MonthCount[] = [];
  for (let month = known[0]; month && month <= last; month = nextMonth(month)) {
    filled.push({ month, count: counts.get(month) ?? 0 });
  }
  return filled;
}
