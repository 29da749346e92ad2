/** Score the hands of any game by its state machine. */

import { type Batch, Rows, scoreRows } from "./batch.js";
import { type Core, INFO, type Info } from "./core.js";
import { CardError, shown, tooManyArguments, typeName, wholeNumber } from "./errors.js";
import { type Source, type TableOptions, open } from "./sources.js";

/** Names separated by spaces, or a sequence of names or numbers. */
export type Pieces = string | Iterable<number | string>;

const PADDING = 255;
const MOST_PIECES = 2500;

/**
 * Check a table that `tablegen` built from a `Machine`, and return its scorer.
 *
 * @throws {TableError} The table is missing, damaged, or not the one asked for.
 * @example
 * (await loadMachine(fetch("/poker-cribbage.dat"))).score("5c 5d 5h Js 5s"); // 29
 */
export async function loadMachine(source: Source, options?: TableOptions): Promise<Machine> {
  return new Machine(await open("machine", [source, options]));
}

/** Gives each legal hand its game's own score. `loadMachine` gives one. */
export class Machine {
  readonly info: Info;
  /** The name of each kind of piece. A piece's number is its index here. */
  readonly pieces: readonly string[];
  /** How many of each kind there are, or null for no limit. */
  readonly copies: number | null;
  /** @internal */
  private readonly core: Core;
  /** @internal */
  private readonly numbers: Map<unknown, number>;

  /** @internal */
  constructor(core: Core) {
    const names = core.u32(core.field(INFO.pieceNames));
    const kinds = [...Array(core.u32(core.field(INFO.pieces))).keys()];
    this.core = core;
    this.info = core.info();
    this.pieces = Object.freeze(kinds.map((kind) => core.text(core.u32(names + 4 * kind))));
    this.copies = core.u32(core.field(INFO.copies)) || null;
    this.numbers = new Map();
    for (const kind of kinds) this.numbers.set(kind, kind).set(this.pieces[kind], kind);
  }

  /**
   * The score of one hand. Its parts come one after another, each in any order.
   *
   * @throws {CardError} A piece is unknown or has a copy too many, the size is wrong, or the hand
   *   has no value.
   */
  score(hand: Pieces): number {
    if (arguments.length > 1) throw tooManyArguments("score(hand), with its parts together");
    const { calls, handle, input, output, error, bytes, view } = this.core;
    const pieces = this.read(hand);
    bytes.set(pieces, input);
    this.core.check(calls.pokerdat_score_pieces(handle, input, pieces.length, 1, output, error));
    return view.getInt32(output, true);
  }

  /**
   * Score many hands, from `size` piece numbers each. The number 255 pads a smaller hand.
   *
   * @throws {CardError} As for `score`, and the first such row is named.
   */
  scoreMany(pieces: Batch, size: number): Int32Array {
    if (arguments.length > 2) throw tooManyArguments("scoreMany(pieces, size)");
    if (wholeNumber(size, "size", MOST_PIECES) < 1) throw new RangeError("size must be at least 1");
    const { calls, handle, input, output, error } = this.core;
    const rows = new Rows(pieces, size);
    const score = (count: number) =>
      calls.pokerdat_score_pieces(handle, input, size, count, output, error);
    const explain = (row: number) => this.score(rows.row(row).filter((piece) => piece !== PADDING));
    return scoreRows(this.core, [rows], new Int32Array(rows.count), score, explain);
  }

  /**
   * Score many hands of one part, each from its count of every kind of piece.
   *
   * @throws {CardError} As for `scoreMany`.
   * @throws {RangeError} A hand has several parts.
   */
  scoreCounts(counts: Batch): Int32Array {
    if (arguments.length > 1) throw tooManyArguments("scoreCounts(counts)");
    const { calls, handle, input, output, error } = this.core;
    const rows = new Rows(counts, this.pieces.length);
    const score = (count: number) =>
      calls.pokerdat_score_counts(handle, input, count, output, error);
    this.core.check(score(0));
    return scoreRows(this.core, [rows], new Int32Array(rows.count), score, (row) => {
      const wrong = rows
        .row(row)
        .filter((count) => !Number.isInteger(count) || (count & 255) !== count);
      throw wrong.length ? new CardError(`${shown(wrong[0])} is not a count`) : this.core.failure();
    });
  }

  private read(hand: unknown): number[] {
    const items: unknown = typeof hand === "string" ? [hand] : hand;
    if (!(Symbol.iterator in Object(items)) || ["Buffer", "Map"].includes(typeName(items))) {
      throw new CardError(`a hand is text or a sequence, not ${typeName(items)}`);
    }
    const pieces: number[] = [];
    for (const item of items as Iterable<unknown>) {
      for (const piece of typeof item === "string" ? item.split(/\s+/).filter(Boolean) : [item]) {
        if (pieces.push(this.numberOf(piece)) > MOST_PIECES) {
          throw new CardError(`${this.info.name} takes no hand of over ${MOST_PIECES} pieces`);
        }
      }
    }
    return pieces;
  }

  private numberOf(piece: unknown): number {
    const number = this.numbers.get(piece);
    if (number !== undefined) return number;
    const names = this.pieces.length > 14 ? [...this.pieces.slice(0, 3), "..."] : this.pieces;
    const advice =
      typeof piece === "string"
        ? `the names are ${names.join(" ")}, separated by spaces`
        : `the numbers run from 0 to ${this.pieces.length - 1}`;
    throw new CardError(`unknown piece ${shown(piece)}: ${advice}`);
  }
}
