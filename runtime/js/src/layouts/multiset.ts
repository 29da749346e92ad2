/**
 * The multiset layout: the better of a score by a hand's ranks, and one for each flush.
 *
 * The format numbers a hand by a sum over its sorted ranks. To spare the sorting, the ranks are cut
 * into a low and a high half. A half's *tally* has a digit in base 5 for how often each rank is held,
 * so it is a sum over the cards, and each half's share of the number is looked up by its tally.
 */

import { JOKER_RANK } from "../cards.js";
import type { Facts } from "../facts.js";
import { LENGTHS, UNREAD, holdingOf, sumOverSuits } from "../holdings.js";
import { firstSum, isPlain, keysByHolding, secondSum } from "./keys.js";
import type { Reader } from "./reader.js";

const HALF = 7;
const JOKER_DIGIT = digitOf(JOKER_RANK);

export function multisetReaders(facts: Facts): Reader[] {
  const keys = keysByHolding(
    facts.flushSize - 4 * facts.wildRanks.length,
    (rank) => (rank < HALF ? digitOf(rank) : 0),
    (rank) => (rank < HALF ? 0 : digitOf(rank)),
  );
  const shares = lowShares(Math.max(...facts.sizes));
  return facts.sizes.map((size) => new MultisetReader(facts, size, keys, shares));
}

/** Each section has an item for every hand of the deck, so any content is safe. */
class MultisetReader implements Reader {
  private readonly size: number;
  private readonly keys: Float64Array;
  private readonly lowShares: Int32Array;
  private readonly highShares: Int32Array;
  private readonly scores: Uint16Array;
  private readonly flushes: Uint16Array;
  private readonly flushSize: number;
  private readonly jokerCounts: number;
  /** The holding of the wild ranks. */
  private readonly wild: number;

  constructor(facts: Facts, size: number, keys: Float64Array, lowShares: Int32Array) {
    const rankCount = facts.jokers ? JOKER_RANK + 1 : JOKER_RANK;
    this.size = size;
    this.keys = keys;
    this.lowShares = lowShares;
    this.highShares = highShares(size, rankCount);
    this.flushSize = facts.flushSize;
    this.jokerCounts = facts.jokers + 1;
    this.wild = facts.wildRanks.reduce((holding, rank) => holding | (1 << rank), 0);

    this.scores = facts.scores(`multiset.${size}.ranks`, [[choose(rankCount + size - 1, size)]]);
    const shape = [Math.min(size, 4 * facts.wildRanks.length) + 1, this.jokerCounts, 8192];
    const hasFlushes = size >= facts.flushSize;
    this.flushes = hasFlushes
      ? facts.scores(`multiset.${size}.flushes`, [shape])
      : new Uint16Array();
  }

  read(weight: number, jokers: readonly number[]): number {
    const key = sumOverSuits(this.keys, weight);
    if (!isPlain(key, this.size)) return this.readAny(weight, jokers.length);
    return this.scores[this.lowShares[firstSum(key)] + this.highShares[secondSum(key)]];
  }

  /** With jokers, or with a suit that may be a flush. */
  private readAny(weight: number, jokers: number): number {
    if (sumOverSuits(LENGTHS, weight) + jokers !== this.size) return UNREAD;
    const key = sumOverSuits(this.keys, weight);
    const highTally = secondSum(key) + jokers * JOKER_DIGIT;
    let best = this.scores[this.lowShares[firstSum(key)] + this.highShares[highTally]];

    let wilds = 0;
    for (let suit = 0; suit < 4; suit++) wilds += LENGTHS[holdingOf(suit, weight) & this.wild];
    const row = wilds * this.jokerCounts + jokers;
    for (let suit = 0; suit < 4; suit++) {
      const naturals = holdingOf(suit, weight) & ~this.wild;
      if (LENGTHS[naturals] + wilds + jokers >= this.flushSize) {
        best = Math.max(best, this.flushes[8192 * row + naturals]);
      }
    }
    return best;
  }
}

/** What one card of the rank adds to its half's tally. */
function digitOf(rank: number): number {
  return 5 ** (rank % HALF);
}

/** The low ranks take a hand's first places, so their shares hold for any size. */
function lowShares(mostCards: number): Int32Array {
  const ranks = Array.from({ length: HALF }, (_, rank) => rank);
  const places = Array.from({ length: mostCards }, (_, place) => place);
  return sharesByTally(ranks, places);
}

/** The high ranks take the last places, so both are counted from the top down. */
function highShares(size: number, rankCount: number): Int32Array {
  const ranks = Array.from({ length: rankCount - HALF }, (_, step) => rankCount - 1 - step);
  const places = Array.from({ length: size }, (_, step) => size - 1 - step);
  return sharesByTally(ranks, places);
}

/** Deal the ranks of a half, in their order, to the first few places in every possible way. */
function sharesByTally(ranks: readonly number[], places: readonly number[]): Int32Array {
  const shares = new Int32Array(5 ** ranks.length);
  const digits = ranks.map(digitOf);
  const terms = ranks.map((rank) => places.map((place) => choose(rank + place, place + 1)));

  function deal(step: number, dealt: number, tally: number, share: number): void {
    shares[tally] = share;
    for (let next = step; next < ranks.length; next++) {
      let added = 0;
      for (let copies = 1; copies <= 4 && dealt + copies <= places.length; copies++) {
        added += terms[next][dealt + copies - 1];
        deal(next + 1, dealt + copies, tally + copies * digits[next], share + added);
      }
    }
  }
  deal(0, 0, 0, 0);
  return shares;
}

function choose(n: number, k: number): number {
  let ways = 1;
  for (let i = 0; i < k; i++) ways = (ways * (n - i)) / (i + 1);
  return ways;
}
