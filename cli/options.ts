import { InvalidArgumentError, Option } from "commander";

/** A parser for a flag that takes a whole number within bounds. */
export function wholeNumber(min: number, max?: number): (text: string) => number {
  return (text) => {
    const value = /^\d+$/.test(text.trim()) ? Number(text) : Number.NaN;
    if (Number.isSafeInteger(value) && value >= min && value <= (max ?? value)) return value;
    throw new InvalidArgumentError(
      `Give a whole number ${max === undefined ? `of ${min} or more` : `from ${min} to ${max}`}.`,
    );
  };
}

export function accountOption(): Option {
  return new Option("--account <id-or-handle>", "the account to use, if not the default one");
}

export function limitOption(fallback: number): Option {
  return new Option("--limit <n>", "how many to show").argParser(wholeNumber(1)).default(fallback);
}
