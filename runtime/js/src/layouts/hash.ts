/** The hash layout: a perfect hash of a hand's ranks, and flushes by their holding. */

import type { Facts } from "../facts.js";
import { LENGTHS, UNREAD, holdingOf, sumOverSuits } from "../holdings.js";
import { firstSum, isPlain, keysByHolding, secondSum } from "./keys.js";
import type { Reader } from "./reader.js";

const POWERS_OF_TWO = Array.from({ length: 17 }, (_, bits) => [1 << bits]);

/** Two key bytes share a sum, far enough apart that seven of one never carry into the other. */
const HIGH_BYTE_AT = 11;

export function hashReaders(facts: Facts): Reader[] {
  for (const size of facts.sizes) {
    if (size < 2 * facts.flushSize) continue;
    throw facts.malformed(`a hand of ${size} cards could hold two flushes`);
  }
  const bytes = facts.u8("hash.keys", [[13, 4]]);
  const pairAt = (place: number) => bytes[place] + (bytes[place + 1] << HIGH_BYTE_AT);
  const keys = keysByHolding(
    facts.flushSize,
    (rank) => pairAt(4 * rank),
    (rank) => pairAt(4 * rank + 2),
  );
  return facts.sizes.map((size) => new HashReader(facts, size, keys));
}

/** Indexes wrap round at their section's length, so any content is safe. */
class HashReader implements Reader {
  private readonly size: number;
  private readonly flushSize: number;
  private readonly keys: Float64Array;
  private readonly offsets: Uint16Array;
  private readonly offsetMask: number;
  private readonly scores: Uint16Array;
  private readonly scoreMask: number;
  private readonly flushes: Uint16Array;

  constructor(facts: Facts, size: number, keys: Float64Array) {
    this.size = size;
    this.flushSize = facts.flushSize;
    this.keys = keys;
    this.offsets = facts.u16(`hash.${size}.offsets`, 0xffff, POWERS_OF_TWO);
    this.offsetMask = this.offsets.length - 1;
    this.scores = facts.scores(`hash.${size}.scores`, POWERS_OF_TWO);
    this.scoreMask = this.scores.length - 1;
    const hasFlushes = size >= facts.flushSize;
    this.flushes = hasFlushes ? facts.scores(`hash.${size}.flushes`, [[8192]]) : new Uint16Array();
  }

  read(weight: number): number {
    const key = sumOverSuits(this.keys, weight);
    if (!isPlain(key, this.size)) return this.readFlush(weight);
    const offset = this.offsets[joinBytes(secondSum(key)) & this.offsetMask];
    return this.scores[(joinBytes(firstSum(key)) + offset) & this.scoreMask];
  }

  private readFlush(weight: number): number {
    if (sumOverSuits(LENGTHS, weight) !== this.size) return UNREAD;
    let suit = 0;
    while (LENGTHS[holdingOf(suit, weight)] < this.flushSize) suit++;
    return this.flushes[holdingOf(suit, weight)];
  }
}

/** Each byte's sum mod 256, as the low and high bytes of one number. */
const joinBytes = (sum: number): number => (sum & 0xff) | ((sum >> (HIGH_BYTE_AT - 8)) & 0xff00);
