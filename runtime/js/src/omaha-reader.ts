/** The sections of an Omaha table, and its look-up. docs/format.md specifies them. */

import type { Facts } from "./facts.js";
import { LENGTHS, UNREAD, cardWeights, holdingOf, sumOverSuits } from "./holdings.js";

export const HOLE_SIZES = [4, 5, 6];
export const BOARD_SIZES = [3, 4, 5];

const COLUMNS = 91;
const STEP_ROWS = 4096;

/** A board chooses rows of the scores, which have a column for each two ranks in the hole. */
export class OmahaReader {
  private readonly weights: Float64Array;
  private readonly scores: Uint16Array;
  private readonly stateRows: Uint16Array;
  private readonly flushRows: Uint16Array;
  private readonly steps: Uint16Array;

  constructor(facts: Facts) {
    if (facts.sizes.join() !== HOLE_SIZES.join()) {
      throw facts.malformed("it is not for 4 to 6 hole cards");
    }
    this.weights = cardWeights(facts.deck);
    this.scores = facts.scores("omaha.scores");
    const lastRow = Math.floor(this.scores.length / COLUMNS) - 1;
    this.stateRows = facts.u16("omaha.state-rows", lastRow);
    this.flushRows = facts.u16("omaha.flush-rows", lastRow, [[8192]]);
    this.steps = facts.u16("omaha.steps", this.stateRows.length - 1, [[STEP_ROWS, 13]]);
  }

  /** The score, or UNREAD unless these are the numbers of a legal hand. */
  tryRead(hole: readonly unknown[], board: readonly unknown[]): number {
    if (!HOLE_SIZES.includes(hole.length) || !BOARD_SIZES.includes(board.length)) return UNREAD;
    if (!areIntegers(hole) || !areIntegers(board)) return UNREAD;
    const boardWeight = this.weigh(board);
    const weight = boardWeight + this.weigh(hole);
    if (sumOverSuits(LENGTHS, weight) !== hole.length + board.length) return UNREAD;

    let state = 0;
    for (const card of board) state = this.steps[13 * (state % STEP_ROWS) + (card >> 2)];
    const row = this.stateRows[state];
    let best = 0;
    for (let first = 1; first < hole.length; first++) {
      const suit = hole[first] & 3;
      const suited = holdingOf(suit, boardWeight);
      for (let second = 0; second < first; second++) {
        const column = columnOf(hole[first] >> 2, hole[second] >> 2);
        best = Math.max(best, this.scores[COLUMNS * row + column]);
        if (LENGTHS[suited] >= 3 && (hole[second] & 3) === suit) {
          best = Math.max(best, this.scores[COLUMNS * this.flushRows[suited] + column]);
        }
      }
    }
    return best;
  }

  private weigh(cards: readonly number[]): number {
    let weight = 0;
    for (const card of cards) weight += this.weights[card];
    return weight;
  }
}

function columnOf(rank: number, other: number): number {
  const high = Math.max(rank, other);
  return ((high * (high + 1)) >> 1) + Math.min(rank, other);
}

/** Not by `every`, which passes over an array's holes. */
function areIntegers(items: readonly unknown[]): items is readonly number[] {
  for (const item of items) {
    if (!Number.isInteger(item)) return false;
  }
  return true;
}
