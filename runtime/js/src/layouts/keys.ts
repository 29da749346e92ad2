/**
 * A *key* packs all that a fast layout adds up over a hand into one number, so that one look-up for
 * each suit both checks the hand and finds its place.
 *
 * From the lowest bit up it has the number of cards (4 bits), the number of suits that may be a
 * flush (3), and the layout's own first and second sums (22 each). No sum may outgrow its bits.
 */

import { LENGTHS, sumsByHolding } from "../holdings.js";

const FLUSH = 16;
const FIRST_AT = 7;
const SECOND_AT = 29;

/** `flushLength` is the fewest cards of a suit that may be a flush. */
export function keysByHolding(
  flushLength: number,
  first: (rank: number) => number,
  second: (rank: number) => number,
): Float64Array {
  const keys = sumsByHolding(
    (rank) => 1 + first(rank) * 2 ** FIRST_AT + second(rank) * 2 ** SECOND_AT,
  );
  return keys.map((key, holding) => (LENGTHS[holding] >= flushLength ? key + FLUSH : key));
}

/** Whether it is of so many cards, with no flush among them. */
export const isPlain = (key: number, size: number): boolean =>
  (key & ((1 << FIRST_AT) - 1)) === size;

export const firstSum = (key: number): number => (key & ((1 << SECOND_AT) - 1)) >> FIRST_AT;

export const secondSum = (key: number): number => (key / (1 << SECOND_AT)) | 0;
