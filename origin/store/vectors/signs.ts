/**
 * The first pass of a search. An entry is a post's id and then a bit for the sign of each dimension.
 * `entries` holds them end to end, by rising id, and a place is where one begins.
 */

const ID_WORDS = 2;

export function signEntry(id: bigint, vector: readonly number[]): Int32Array {
  const entry = new Int32Array(ID_WORDS + 2 * Math.ceil(vector.length / 64));
  new BigInt64Array(entry.buffer)[0] = id;
  vector.forEach((value, at) => {
    const word = ID_WORDS + (at >> 5);
    if (value > 0) entry[word] = (entry[word] ?? 0) | (1 << at);
  });
  return entry;
}

/** The places of those ids that have an entry. The ids rise too. */
export function locate(entries: Int32Array, width: number, ids: BigInt64Array): Uint32Array {
  const held = new BigInt64Array(entries.buffer);
  const places = new Uint32Array(ids.length);
  let [place, found] = [0, 0];
  for (const id of ids) {
    while ((held[place / ID_WORDS] ?? id) < id) place += width;
    if (held[place / ID_WORDS] === id) places[found++] = place;
  }
  return places.subarray(0, found);
}

/** The ids at the `count` places whose bits differ least from those wanted: nearest, then newest, first. */
export function fewestDifferences(
  entries: Int32Array,
  places: Uint32Array,
  wanted: Int32Array,
  count: number,
): bigint[] {
  const distances = new Uint16Array(places.length);
  const tally = new Uint32Array(32 * wanted.length);
  for (let at = 0; at < places.length; at++) {
    const place = places[at] ?? 0;
    let distance = 0;
    for (let word = ID_WORDS; word < wanted.length; word++) {
      distance += countBits((entries[place + word] ?? 0) ^ (wanted[word] ?? 0));
    }
    distances[at] = distance;
    tally[distance] = (tally[distance] ?? 0) + 1;
  }

  let [furthest, roomForTies] = [0, count];
  while ((tally[furthest] ?? roomForTies) < roomForTies) roomForTies -= tally[furthest++] ?? 0;

  const held = new BigInt64Array(entries.buffer);
  const found: { id: bigint; distance: number }[] = [];
  for (let at = places.length - 1; at >= 0; at--) {
    const distance = distances[at] ?? 0;
    if (distance < furthest || (distance === furthest && roomForTies-- > 0)) {
      found.push({ id: held[(places[at] ?? 0) / ID_WORDS] ?? 0n, distance });
    }
  }
  return found.sort((a, b) => a.distance - b.distance).map(({ id }) => id);
}

function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
