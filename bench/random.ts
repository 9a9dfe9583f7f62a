/** Seeded, so that every run measures the same data. */
export class Random {
  #state: number;

  constructor(seed: number) {
    this.#state = seed;
  }

  /** From 0 up to 1, by a 32-bit linear congruential generator. */
  next(): number {
    this.#state = (Math.imul(this.#state, 1_664_525) + 1_013_904_223) >>> 0;
    return this.#state / 2 ** 32;
  }

  below(bound: number): number {
    return Math.floor(this.next() * bound);
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  /** A rank from 1 to `size`, about as likely as 1 / rank: Zipf's law. */
  rank(size: number): number {
    return Math.floor((size + 1) ** this.next());
  }
}

const SYLLABLES = [..."bdfghklmnprstvz"].flatMap((onset) => [..."aeiou"].map((v) => onset + v));

/** The invented word of that rank. Common words are short, as in a real language. */
export function wordOfRank(rank: number): string {
  let word = "";
  for (let rest = rank; rest > 0; rest = Math.floor(rest / SYLLABLES.length)) {
    word += SYLLABLES[rest % SYLLABLES.length];
  }
  return `${word}n`;
}
