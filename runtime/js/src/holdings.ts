/**
 * A hand as a set of bits.
 *
 * A *holding* is one suit's ranks, a bit for each. The jokers are rank 13 of clubs and of diamonds.
 * JavaScript's fast integers have 32 bits, so a hand is two words, each with two holdings 16 bits
 * apart: the `minors` are clubs and diamonds, and the `majors` are hearts and spades.
 */

const HOLDINGS = 1 << 14;
export const HOLDING_MASK = HOLDINGS - 1;

/** For each holding, the sum of a value over its ranks. */
export function sumsByHolding(valueOf: (rank: number) => number): Int32Array {
  const sums = new Int32Array(HOLDINGS);
  for (let rank = 0, bit = 1; bit < HOLDINGS; rank++, bit *= 2) {
    const value = valueOf(rank);
    for (let lower = 0; lower < bit; lower++) sums[bit + lower] = sums[lower] + value;
  }
  return sums;
}

/** The sum of such a table over a hand's four holdings. */
export function sumOverSuits(sums: Int32Array, minors: number, majors: number): number {
  const ofMinors = sums[minors & HOLDING_MASK] + sums[minors >> 16];
  const ofMajors = sums[majors & HOLDING_MASK] + sums[majors >> 16];
  return (ofMinors + ofMajors) | 0;
}

export const LENGTHS = sumsByHolding(() => 1);

export function holdingOf(suit: number, minors: number, majors: number): number {
  return ((suit < 2 ? minors : majors) >> (16 * (suit & 1))) & HOLDING_MASK;
}

/** At 2 * card its bit among the minors, and then among the majors. Other numbers to 63 have none. */
export function bitsByCard(deck: readonly number[]): Int32Array {
  const bits = new Int32Array(2 * 64);
  for (const card of deck) {
    const word = (card >> 1) & 1;
    bits[2 * card + word] = 1 << (16 * (card & 1) + (card >> 2));
  }
  return bits;
}

/** Write a hand's cards to `out`, from the highest down. */
export function listCards(minors: number, majors: number, out: Uint8Array): void {
  const either = minors | majors;
  let ranks = (either | (either >> 16)) & HOLDING_MASK;
  let count = 0;
  while (ranks) {
    const rank = 31 - Math.clz32(ranks);
    ranks ^= 1 << rank;
    for (let suit = 3; suit >= 0; suit--) {
      if ((holdingOf(suit, minors, majors) >> rank) & 1) out[count++] = 4 * rank + suit;
    }
  }
}
