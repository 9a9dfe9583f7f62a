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

export function accountOption(description = "the account to use, if not the default one"): Option {
  return new Option("--account <id-or-handle>", description);
}

export function limitOption(fallback: number, description = "how many to show"): Option {
  return new Option("--limit <n>", description).argParser(wholeNumber(1)).default(fallback);
}
