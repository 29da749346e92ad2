/** Score hands. */

import { type Batch, Rows, scoreRows } from "./batch.js";
import type { Cards } from "./cards.js";
import { ROOM } from "./core.js";
import { HAND_ROOM } from "./deck.js";
import { tooManyArguments, wholeNumber } from "./errors.js";
import { Scorer } from "./scorer.js";
import { type Source, type TableOptions, openOrFind, readPackaged } from "./sources.js";
import { fromBase64 } from "./wasm.js";

export type Layout = "hash" | "machine" | "prime" | "multiset" | "sorted";

/** Which table is wanted, and how to read it. */
export interface LoadOptions extends TableOptions {
  /** By default the first of hash, machine, prime, multiset and sorted that the table has. */
  layout?: Layout | undefined;
}

/**
 * Check a table, and return its evaluator. With no source it is hold'em, for five to seven cards.
 *
 * @throws {TableError} The table is missing, damaged, or not the one asked for.
 * @throws {TypeError} The source is no bytes and no response, or an option is unknown.
 * @throws {RangeError} The layout is unknown.
 * @example
 * const poker = await load();
 * const mine = await load(fetch("/poker-mine.dat"), { digest });
 */
export function load(...options: [] | [LoadOptions]): Promise<Evaluator>;
export function load(source: Source, options?: LoadOptions): Promise<Evaluator>;
export async function load(...given: unknown[]): Promise<Evaluator> {
  return new Evaluator(await openOrFind("evaluator", given, packaged));
}

async function packaged(name = "holdem"): Promise<Uint8Array> {
  if (name !== "holdem") return readPackaged(name);
  return fromBase64((await import("./generated/holdem.js")).default);
}

/** Scores hands; the higher score wins. `load` gives one. */
export class Evaluator extends Scorer {
  /**
   * The score of one hand. The higher wins.
   *
   * @param cards Text such as "As Kd", or a sequence of numbers or names.
   * @throws {CardError} A card is unknown or repeated, or there are too few or too many.
   * @example
   * poker.score("As Ks Qs Js Ts"); // 9841
   * poker.score([51, 47, 43, 39, 35]); // 9841
   */
  score(cards: Cards): number {
    if (arguments.length > 1) throw tooManyArguments("score(cards), with hole and board together");
    if (typeof cards === "string") {
      const score = this.scoreAscii(cards);
      if (score >= 0) return score;
    }
    const { calls, handle, input, error } = this.core;
    const count = this.cards.write(cards, input);
    return this.cards.check(calls.pokerdat_score(handle, input, count, error), cards);
  }

  /**
   * Score many hands of one size.
   *
   * @param cards Their numbers, one hand after another.
   * @param size How many cards each hand has.
   * @throws {CardError} A hand is illegal, and the first such row is named; or the size is wrong.
   * @example
   * poker.scoreMany(Uint8Array.of(51, 47, 43, 39, 35), 5); // Uint16Array [9841]
   */
  scoreMany(cards: Batch, size: number): Uint16Array {
    if (arguments.length > 2) throw tooManyArguments("scoreMany(cards, size)");
    const { calls, handle, input, output, error } = this.core;
    const score = (count: number) =>
      calls.pokerdat_score_many(handle, input, wholeNumber(size, "size"), count, output, error);
    this.core.check(score(0));
    const rows = new Rows(cards, size);
    const explain = (row: number) => this.score(rows.row(row));
    return scoreRows(this.core, [rows], new Uint16Array(rows.count), score, explain);
  }

  /**
   * For each joker or wild card of `bestHand`, in that order, the card that it stands for.
   *
   * @throws {CardError} A card is unknown or repeated, or there are too few or too many.
   * @throws {RangeError} A wild card plays, and the table does not say which ranks play.
   * @example
   * joker.standsFor("As Ks Qs Js X 2c"); // Map { 52 => 35 }
   */
  standsFor(cards: Cards): Map<number, number> {
    if (arguments.length > 1) throw tooManyArguments("standsFor(cards), with the cards together");
    const { calls, handle, input, output, error } = this.core;
    const size = this.cards.write(cards, input);
    const found = calls.pokerdat_stands_for(handle, input, size, output, output + HAND_ROOM, error);
    const standIns = this.core.results(this.cards.check(found, cards), HAND_ROOM);
    return new Map(this.core.results(found).map((wild, place) => [wild, standIns[place]]));
  }

  /** By the library's own parser. Negative for other text, or for an illegal hand. */
  private scoreAscii(text: string): number {
    const { calls, handle, input, bytes } = this.core;
    if (text.length >= ROOM) return -1;
    for (let i = 0; i < text.length; i++) {
      const code = text.charCodeAt(i);
      if (code < 1 || code > 127) return -1;
      bytes[input + i] = code;
    }
    bytes[input + text.length] = 0;
    return calls.pokerdat_score_text(handle, input, 0);
  }
}
