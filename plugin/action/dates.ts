/** Dates as people say them, in the machine's time zone. */

const MONTHS =
  "january february march april may june july august september october november december".split(
    " ",
  );
const UNIT = "day|week|month|year";
/** A short name needs a number after it, since Jan may be a person. */
const MONTH = String.raw`(?:${MONTHS.join("|")}|(?:${MONTHS.map((name) => name.slice(0, 3)).join("|")})(?= \d))`;
const DAY = String.raw`\d\d?(?:st|nd|rd|th)?\b`;
const YEAR = String.raw`20\d\d`;
const NAMED_DATE = String.raw`(?:\d{4}-\d\d-\d\d|(?:${DAY} ${MONTH}|${MONTH}(?: ${DAY})?)(?:,? ${YEAR})?|${YEAR})`;

interface Span {
  since?: Date;
  until?: Date;
}

/** Local midnight of a YYYY-MM-DD that exists. A time after it is ignored. */
export function startOfDate(text = ""): Date | undefined {
  const [year, month, day] = /^(\d{4})-(\d\d)-(\d\d)(?:T|$)/.exec(text)?.slice(1).map(Number) ?? [];
  if (year === undefined || month === undefined) return undefined;
  const date = new Date(year, month - 1, day);
  return date.getMonth() === month - 1 && date.getDate() === day ? date : undefined;
}

/** YYYY-MM-DD. */
export function formatDate(date: Date): string {
  const parts = [date.getFullYear(), date.getMonth() + 1, date.getDate()];
  return parts.map((part) => String(part).padStart(2, "0")).join("-");
}

/** Midnight, `count` units from `date`. */
function shift(date: Date, unit: string, count: number): Date {
  const by = (wanted: string) => (unit === wanted ? count : 0);
  return new Date(
    date.getFullYear() + by("year"),
    date.getMonth() + by("month"),
    date.getDate() + by("day") + 7 * by("week"),
  );
}

/** The whole day, week (from Monday), month or year that lies `back` such units before `date`. */
function calendarSpan(date: Date, unit: string, back = 0): Span {
  const starts: Record<string, Date> = {
    year: new Date(date.getFullYear(), 0, 1),
    month: new Date(date.getFullYear(), date.getMonth(), 1),
    week: shift(date, "day", -((date.getDay() + 6) % 7)),
  };
  const since = shift(starts[unit] ?? date, unit, -back);
  return { since, until: shift(since, unit, 1) };
}

/** With no year, it is the latest such day or month that had begun by `latest`. */
function namedSpan(name: string, latest: Date): Span {
  if (name.includes("-")) {
    const day = startOfDate(name);
    return day ? calendarSpan(day, "day") : {};
  }
  const month = MONTHS.findIndex((month) => name.includes(month.slice(0, 3)));
  const day = /\b\d\d?(?!\d)/.exec(name)?.[0];
  const startIn = (year: number) => new Date(year, Math.max(month, 0), Number(day ?? 1));
  const latestYear = latest.getFullYear() - (startIn(latest.getFullYear()) > latest ? 1 : 0);
  const start = startIn(Number(/\d{4}/.exec(name)?.[0] ?? latestYear));
  return calendarSpan(start, day ? "day" : month < 0 ? "year" : "month");
}

const PHRASES: [string, (words: string[], now: Date) => Span][] = [
  [
    `(?:between|from) (${NAMED_DATE}) (?:and|to) (${NAMED_DATE})`,
    ([first = "", last = ""], now) => {
      const { until } = namedSpan(last, now);
      return { since: namedSpan(first, until ? shift(until, "day", -1) : now).since, until };
    },
  ],
  [
    String.raw`(?:last|past) (\d{1,3}) (${UNIT})s?`,
    ([count, unit = ""], now) => ({ since: shift(now, unit, -Number(count)) }),
  ],
  [
    String.raw`(\d{1,3}) (${UNIT})s? ago`,
    ([count, unit = ""], now) => calendarSpan(now, unit, Number(count)),
  ],
  [
    `(since |after |before |until )?(${MONTH}) (?:of )?(this|last) year`,
    ([relation, month, which], now) =>
      relate(
        relation,
        namedSpan(`${month} ${now.getFullYear() - (which === "last" ? 1 : 0)}`, now),
      ),
  ],
  [`(?:the last|past) (${UNIT})`, ([unit = ""], now) => ({ since: shift(now, unit, -1) })],
  [
    `(since |before )?(this|last) (${UNIT})`,
    ([relation, which, unit = ""], now) =>
      relate(relation, calendarSpan(now, unit, which === "last" ? 1 : 0)),
  ],
  [
    "(since |before )?(today|yesterday)(?:['’]s)?",
    ([relation, day], now) => relate(relation, calendarSpan(now, "day", day === "today" ? 0 : 1)),
  ],
  [
    `(in|on|from|during|since|after|before|until) (${NAMED_DATE})`,
    ([relation, name = ""], now) => relate(relation, namedSpan(name, now)),
  ],
];

function relate(relation: string | undefined, span: Span): Span {
  switch (relation?.trim()) {
    case "since":
      return { since: span.since };
    case "after":
      return { since: span.until };
    case "before":
    case "until":
      return { until: span.since };
    default:
      return span;
  }
}

function takePhrase(sentence: string, now: Date): Span & { rest: string } {
  for (const [pattern, toSpan] of PHRASES) {
    const match = new RegExp(String.raw`\b${pattern}\b`, "i").exec(sentence);
    if (!match) continue;
    const words = match.slice(1).map((word = "") => word.toLowerCase());
    return { ...toSpan(words, now), rest: sentence.replace(match[0], " ") };
  }
  return { rest: sentence };
}

/** Takes a time, such as "last year" or "after 2019 and before May", out of a sentence. */
export function takeDates(
  sentence: string,
  now: Date,
): { rest: string; since?: string; until?: string } {
  const first = takePhrase(sentence, now);
  const second = takePhrase(first.rest, now);
  const clashes = (first.since && second.since) || (first.until && second.until);
  const { rest, since, until } = clashes ? first : { ...first, ...second };
  return { rest, since: since?.toISOString(), until: until?.toISOString() };
}
