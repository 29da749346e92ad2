/** Score Omaha hands: exactly two hole cards with exactly three of the board. */

import { type Batch, Rows, scoreRows } from "./batch.js";
import type { Cards } from "./cards.js";
import { HAND_ROOM } from "./deck.js";
import { CardError, tooManyArguments, wholeNumber } from "./errors.js";
import { Scorer } from "./scorer.js";
import { type Source, type TableOptions, openOrFind, readPackaged } from "./sources.js";

/**
 * Check an Omaha table, and return its scorer. In Node the source may be left out.
 *
 * @throws {TableError} The table is missing, damaged, or not the one asked for.
 * @throws {TypeError} The source is no bytes and no response, or an option is unknown.
 * @example
 * const omaha = await loadOmaha(fetch("/poker-omaha.dat"));
 */
export function loadOmaha(...options: [] | [TableOptions]): Promise<Omaha>;
export function loadOmaha(source: Source, options?: TableOptions): Promise<Omaha>;
export async function loadOmaha(...given: unknown[]): Promise<Omaha> {
  return new Omaha(await openOrFind("omaha", given, (name = "omaha") => readPackaged(name)));
}

/** Scores 4 to 6 hole cards on 3 to 5 board cards. `loadOmaha` gives one. */
export class Omaha extends Scorer {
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
    const { calls, handle, input, error } = this.core;
    const held = this.cards.write(hole, input);
    const shown = this.cards.write(board, input + HAND_ROOM);
    return this.core.check(
      calls.pokerdat_score_omaha(handle, input, held, input + HAND_ROOM, shown, error),
    );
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
    const { calls, handle, output, error } = this.core;
    const score = (count: number, [first, second]: number[]) =>
      calls.pokerdat_score_omaha_many(
        handle,
        first,
        holeSize,
        second,
        boardSize,
        count,
        output,
        error,
      );
    wholeNumber(holeSize, "holeSize");
    wholeNumber(boardSize, "boardSize");
    this.core.check(score(0, [0, 0]));
    const held = new Rows(holes, holeSize);
    const shown = new Rows(boards, boardSize);
    if (held.count !== shown.count) {
      throw new CardError(`there are ${held.count} hands but ${shown.count} boards`);
    }
    const explain = (row: number) => this.score(held.row(row), shown.row(row));
    return scoreRows(this.core, [held, shown], new Uint16Array(held.count), score, explain);
  }
}
