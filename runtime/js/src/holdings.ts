/**
 * A hand's natural cards as a set of bits. Its jokers are kept apart.
 *
 * A *holding* is one suit's ranks, a bit for each. The four holdings, from clubs up, fit one number
 * exactly. That is the hand's *weight*, and the sum of its cards' weights.
 *
 * Adding them up also checks them. A repeated card makes a carry, a card that is not in the deck
 * weighs nothing, and a number that is no card makes the sum NaN. Each way, the hand has fewer bits
 * than cards.
 *
 * Here and in the layouts, the helpers of `score` are constants. A declared function could be
 * reassigned, so an engine checks it at each call.
 */

import { FIRST_JOKER } from "./cards.js";

/** From a quick path: the hand is illegal, or is written in a way that the path does not read. */
export const UNREAD = -1;

/** By card, for every byte. */
export function cardWeights(deck: readonly number[]): Float64Array {
  const weights = new Float64Array(256);
  for (const card of deck) {
    if (card < FIRST_JOKER) weights[card] = 2 ** (13 * (card & 3) + (card >> 2));
  }
  return weights;
}

/** What shifts a weight down to each suit. The shift operators would cut it to 32 bits first. */
const SUIT_SCALES = [1, 2 ** -13, 2 ** -26, 2 ** -39];

export const holdingOf = (suit: number, weight: number): number =>
  (weight * SUIT_SCALES[suit]) & 8191;

/** For each holding, the sum of a value over its ranks. */
export function sumsByHolding(valueOf: (rank: number) => number): Float64Array {
  const sums = new Float64Array(8192);
  for (let rank = 0; rank < 13; rank++) {
    const bit = 1 << rank;
    const value = valueOf(rank);
    for (let lower = 0; lower < bit; lower++) sums[bit + lower] = sums[lower] + value;
  }
  return sums;
}

/** The sum of such a table over a hand's four holdings; NaN if a carry has left the last suit. */
export const sumOverSuits = (sums: Float64Array, weight: number): number => {
  const majors = (weight * 2 ** -26) | 0;
  return (
    sums[weight & 8191] + sums[(weight >> 13) & 8191] + (sums[majors & 8191] + sums[majors >> 13])
  );
};

export const LENGTHS = sumsByHolding(() => 1);

/** Fill `out` with a hand's cards from the highest down, if it has just so many. */
export function listCards(weight: number, jokers: readonly number[], out: Uint8Array): boolean {
  if (sumOverSuits(LENGTHS, weight) + jokers.length !== out.length) return false;
  let count = 0;
  for (const joker of jokers) out[count++] = joker;
  let ranks = 0;
  for (let suit = 0; suit < 4; suit++) ranks |= holdingOf(suit, weight);
  while (ranks) {
    const rank = 31 - Math.clz32(ranks);
    ranks ^= 1 << rank;
    for (let suit = 3; suit >= 0; suit--) {
      if ((holdingOf(suit, weight) >> rank) & 1) out[count++] = 4 * rank + suit;
    }
  }
  return true;
}
