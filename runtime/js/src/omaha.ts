/** Score Omaha hands: exactly two hole cards with exactly three of the board. */

import { type Batch, Rows, explain } from "./batch.js";
import { type Cards, wholeNumber } from "./cards.js";
import { CardError, tooManyArguments } from "./errors.js";
import { Facts } from "./facts.js";
import { UNREAD } from "./holdings.js";
import { BOARD_SIZES, HOLE_SIZES, OmahaReader } from "./omaha-reader.js";
import { Scale } from "./scale.js";
import { type Source, type TableOptions, checkOptions, markHandled, openTable } from "./sources.js";

/**
 * Check an Omaha table, and return its scorer.
 *
 * @throws {TableError} The table is missing, damaged, or not the one asked for.
 * @throws {TypeError} The source is no bytes and no response, or an option is unknown.
 * @example
 * const omaha = await loadOmaha(fetch("/poker-omaha.dat"));
 */
export async function loadOmaha(source: Source, options: TableOptions = {}): Promise<Omaha> {
  markHandled(source);
  checkOptions(options, ["digest", "rules"]);
  return new Omaha(new Facts(await openTable(source, "omaha", options), "omaha"));
}

/** Scores 4 to 6 hole cards on 3 to 5 board cards. `loadOmaha` gives one. */
export class Omaha extends Scale {
  private readonly reader: OmahaReader;

  /** @internal */
  constructor(facts: Facts) {
    super(facts);
    this.reader = new OmahaReader(facts);
  }

  /**
   * The score of the best two hole cards with the best three of the board.
   *
   * @throws {CardError} A card is unknown or repeated, or there are too few or too many.
   * @example
   * omaha.score("As Ks 2c 2d", "Qs Js Ts"); // 9841
   */
  score(hole: Cards, board: Cards): number {
    if (arguments.length > 2) throw tooManyArguments("score(hole, board), with the board whole");
    if (arguments.length < 2) throw new TypeError("the board is missing: call score(hole, board)");
    if (Array.isArray(hole) && Array.isArray(board)) {
      const score = this.reader.tryRead(hole, board);
      if (score !== UNREAD) return score;
    }
    return this.reader.tryRead(...this.check(hole, board));
  }

  /**
   * Score each row of `holes` on the same row of `boards`.
   *
   * @param holes Card numbers, `holeSize` to a hand.
   * @param boards Card numbers, `boardSize` to a board.
   * @throws {CardError} A hand is illegal, and the first such row is named; or the sizes are wrong.
   * @example
   * omaha.scoreMany([51, 47, 0, 1], 4, [43, 39, 35], 3); // Uint16Array [9841]
   */
  scoreMany(holes: Batch, holeSize: number, boards: Batch, boardSize: number): Uint16Array {
    if (arguments.length > 4) throw tooManyArguments("scoreMany(holes, size, boards, size)");
    checkSizes(wholeNumber(holeSize, "holeSize"), wholeNumber(boardSize, "boardSize"));
    const held = new Rows(holes, holeSize);
    const common = new Rows(boards, boardSize);
    if (held.count !== common.count) {
      throw new CardError(`there are ${held.count} hands but ${common.count} boards`);
    }
    const scores = new Uint16Array(held.count);
    const hole = Array.from({ length: holeSize }, () => 0);
    const board = Array.from({ length: boardSize }, () => 0);
    for (let row = 0; row < scores.length; row++) {
      for (let i = 0; i < holeSize; i++) hole[i] = held.bytes[row * holeSize + i];
      for (let i = 0; i < boardSize; i++) board[i] = common.bytes[row * boardSize + i];
      const score = this.reader.tryRead(hole, board);
      if (score === UNREAD) throw explain(row, () => this.check(held.row(row), common.row(row)));
      scores[row] = score;
    }
    return scores;
  }

  private check(hole: Cards, board: Cards): [number[], number[]] {
    const held = this.checkCards(hole);
    const common = this.checkCards(board);
    this.checkCards([...held, ...common]);
    checkSizes(held.length, common.length);
    return [held, common];
  }
}

function checkSizes(held: number, common: number): void {
  if (!HOLE_SIZES.includes(held)) {
    throw new CardError(`an Omaha hand has 4, 5 or 6 hole cards, not ${held}`);
  }
  if (!BOARD_SIZES.includes(common)) {
    throw new CardError(`an Omaha board has 3 to 5 cards, not ${common}`);
  }
}
