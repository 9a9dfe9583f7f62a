import { Random } from "../../bench/random.ts";

/** Seeded choices, so that a failure can be run again. */
export function seeded(seed) {
  const random = new Random(seed);
  const below = (bound) => random.below(bound);
  return {
    below,
    pick: (items) => items[below(items.length)],
    maybe: (value) => (below(2) ? value : undefined),
    shuffled: (items) =>
      items
        .map((item) => [below(2 ** 30), item])
        .sort(([a], [b]) => a - b)
        .map(([, item]) => item),
  };
}
