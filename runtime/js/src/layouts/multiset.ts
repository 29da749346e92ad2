/**
 * The multiset layout: the better of a score by a hand's ranks, and one for each flush.
 *
 * The format numbers a hand by a sum over its sorted ranks. To spare the sorting, the ranks are cut
 * into a low and a high half. A half's *key* has a digit in base 5 for how often each rank is held,
 * so it is a sum over the cards, and each half's share of the number is looked up by its key.
 */

import { JOKER_RANK } from "../cards.js";
import type { Facts } from "../facts.js";
import { LENGTHS, holdingOf, sumOverSuits, sumsByHolding } from "../holdings.js";
import type { Reader } from "./reader.js";

const HALF = 7;
/** Above every key. */
const MAYBE_FLUSH = 1 << 20;

/** What the readers of all sizes share. */
interface Halves {
  /** By holding, with MAYBE_FLUSH if the deck's wild cards could make it one. */
  lowKeys: Int32Array;
  highKeys: Int32Array;
  lowShares: Int32Array;
}

export function multisetReaders(facts: Facts): Reader[] {
  const mostWild = 4 * facts.wildRanks.length + facts.jokers;
  const lowKeys = sumsByHolding((rank) => (rank < HALF ? 5 ** rank : 0)).map((key, holding) =>
    LENGTHS[holding] + mostWild >= facts.flushSize ? key + MAYBE_FLUSH : key,
  );
  const highKeys = sumsByHolding((rank) => (rank < HALF ? 0 : 5 ** (rank - HALF)));
  const halves = { lowKeys, highKeys, lowShares: lowShares(Math.max(...facts.sizes)) };
  return facts.sizes.map((size) => new MultisetReader(facts, size, halves));
}

/** Each section has an item for every hand of the deck, so any content is safe. */
class MultisetReader implements Reader {
  readonly #lowKeys: Int32Array;
  readonly #highKeys: Int32Array;
  readonly #lowShares: Int32Array;
  readonly #highShares: Int32Array;
  readonly #scores: Uint16Array;
  readonly #flushes: Uint16Array;
  readonly #flushSize: number;
  readonly #jokerCounts: number;
  /** The holding of the wild ranks. */
  readonly #wild: number;

  constructor(facts: Facts, size: number, halves: Halves) {
    const rankCount = facts.jokers ? JOKER_RANK + 1 : JOKER_RANK;
    this.#lowKeys = halves.lowKeys;
    this.#highKeys = halves.highKeys;
    this.#lowShares = halves.lowShares;
    this.#highShares = highShares(size, rankCount);
    this.#flushSize = facts.flushSize;
    this.#jokerCounts = facts.jokers + 1;
    this.#wild = facts.wildRanks.reduce((holding, rank) => holding | (1 << rank), 0);

    this.#scores = facts.scores(`multiset.${size}.ranks`, [[choose(rankCount + size - 1, size)]]);
    const shape = [Math.min(size, 4 * facts.wildRanks.length) + 1, this.#jokerCounts, 8192];
    const hasFlushes = size >= facts.flushSize;
    this.#flushes = hasFlushes
      ? facts.scores(`multiset.${size}.flushes`, [shape])
      : new Uint16Array();
  }

  read(minors: number, majors: number): number {
    const lowKey = sumOverSuits(this.#lowKeys, minors, majors);
    const highKey = sumOverSuits(this.#highKeys, minors, majors);
    const number = this.#lowShares[lowKey & (MAYBE_FLUSH - 1)] + this.#highShares[highKey];
    const score = this.#scores[number];
    return lowKey < MAYBE_FLUSH ? score : Math.max(score, this.#bestFlush(minors, majors));
  }

  /** Or 0. */
  #bestFlush(minors: number, majors: number): number {
    const wildPair = this.#wild | (this.#wild << 16);
    const wilds = sumOverSuits(LENGTHS, minors & wildPair, majors & wildPair);
    const jokers = ((minors >> JOKER_RANK) & 1) + ((minors >> (16 + JOKER_RANK)) & 1);
    const row = wilds * this.#jokerCounts + jokers;
    let best = 0;
    for (let suit = 0; suit < 4; suit++) {
      const naturals = holdingOf(suit, minors, majors) & ~this.#wild & 8191;
      if (LENGTHS[naturals] + wilds + jokers >= this.#flushSize) {
        best = Math.max(best, this.#flushes[8192 * row + naturals]);
      }
    }
    return best;
  }
}

/** The low ranks take a hand's first places, so their shares hold for any size. */
function lowShares(mostCards: number): Int32Array {
  const ranks = Array.from({ length: HALF }, (_, rank) => rank);
  const places = Array.from({ length: mostCards }, (_, place) => place);
  return sharesByKey(ranks, places);
}

/** The high ranks take the last places, so both are counted from the top down. */
function highShares(size: number, rankCount: number): Int32Array {
  const ranks = Array.from({ length: rankCount - HALF }, (_, step) => rankCount - 1 - step);
  const places = Array.from({ length: size }, (_, step) => size - 1 - step);
  return sharesByKey(ranks, places);
}

/** Deal the ranks of a half, in their order, to the first few places in every possible way. */
function sharesByKey(ranks: readonly number[], places: readonly number[]): Int32Array {
  const shares = new Int32Array(5 ** ranks.length);
  const digits = ranks.map((rank) => 5 ** (rank % HALF));
  const terms = ranks.map((rank) => places.map((place) => choose(rank + place, place + 1)));

  function deal(step: number, dealt: number, key: number, share: number): void {
    shares[key] = share;
    for (let next = step; next < ranks.length; next++) {
      let added = 0;
      for (let copies = 1; copies <= 4 && dealt + copies <= places.length; copies++) {
        added += terms[next][dealt + copies - 1];
        deal(next + 1, dealt + copies, key + copies * digits[next], share + added);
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
