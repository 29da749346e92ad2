/** The hash layout: a perfect hash of a hand's ranks, and flushes by their holding. */

import type { Facts } from "../facts.js";
import { LENGTHS, holdingOf, sumOverSuits, sumsByHolding } from "../holdings.js";
import type { Reader } from "./reader.js";

const POWERS_OF_TWO = Array.from({ length: 17 }, (_, bits) => [1 << bits]);

// Two key bytes share a word, far enough apart that no sum of seven carries into the next.
const SECOND_BYTE = 12;
const FLUSH = 1 << 24;

/** By holding: the sums of key bytes 0 and 1, with FLUSH if it is one; and of bytes 2 and 3. */
interface Keys {
  starts: Int32Array;
  buckets: Int32Array;
}

export function hashReaders(facts: Facts): Reader[] {
  for (const size of facts.sizes) {
    if (size < 2 * facts.flushSize) continue;
    throw facts.malformed(`a hand of ${size} cards could hold two flushes`);
  }
  const bytes = facts.u8("hash.keys", [[13, 4]]);
  const sumsFrom = (byte: number) =>
    sumsByHolding((rank) =>
      rank < 13 ? bytes[4 * rank + byte] + (bytes[4 * rank + byte + 1] << SECOND_BYTE) : 0,
    );
  const starts = sumsFrom(0).map((sum, holding) =>
    LENGTHS[holding] >= facts.flushSize ? sum + FLUSH : sum,
  );
  const keys = { starts, buckets: sumsFrom(2) };
  return facts.sizes.map((size) => new HashReader(facts, size, keys));
}

/** Indexes wrap round at their section's length, so any content is safe. */
class HashReader implements Reader {
  readonly #starts: Int32Array;
  readonly #buckets: Int32Array;
  readonly #offsets: Uint16Array;
  readonly #scores: Uint16Array;
  readonly #flushes: Uint16Array;

  constructor(facts: Facts, size: number, keys: Keys) {
    this.#starts = keys.starts;
    this.#buckets = keys.buckets;
    this.#offsets = facts.u16(`hash.${size}.offsets`, 0xffff, POWERS_OF_TWO);
    this.#scores = facts.scores(`hash.${size}.scores`, POWERS_OF_TWO);
    const hasFlushes = size >= facts.flushSize;
    this.#flushes = hasFlushes ? facts.scores(`hash.${size}.flushes`, [[8192]]) : new Uint16Array();
  }

  read(minors: number, majors: number): number {
    const start = sumOverSuits(this.#starts, minors, majors);
    if (start >= FLUSH) return this.#readFlush(minors, majors);
    const bucket = sumOverSuits(this.#buckets, minors, majors);
    const offset = this.#offsets[joinBytes(bucket) & (this.#offsets.length - 1)];
    return this.#scores[(joinBytes(start) + offset) & (this.#scores.length - 1)];
  }

  #readFlush(minors: number, majors: number): number {
    let suit = 0;
    while (this.#starts[holdingOf(suit, minors, majors)] < FLUSH) suit++;
    return this.#flushes[holdingOf(suit, minors, majors)];
  }
}

/** Each sum mod 256, as the low and high bytes of one number. */
function joinBytes(sums: number): number {
  return (sums & 0xff) | ((sums >> (SECOND_BYTE - 8)) & 0xff00);
}
