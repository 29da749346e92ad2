/** Score hands. */

import { type Batch, Rows, explain } from "./batch.js";
import { type Cards, wholeNumber } from "./cards.js";
import { CardError, shown } from "./errors.js";
import { type Facts, MAX_CARDS } from "./facts.js";
import { LENGTHS, bitsByCard, sumOverSuits } from "./holdings.js";
import { LAYOUTS, type Layout, openLayout } from "./layouts/index.js";
import type { Reader } from "./layouts/reader.js";
import { readPlainName, readPlainText } from "./names.js";
import { Scale } from "./scale.js";
import { type Source, type TableOptions, checkOptions, openTable } from "./sources.js";

/** Which table is wanted, and how to read it. */
export interface LoadOptions extends TableOptions {
  /** By default the first of hash, machine, prime, multiset and sorted that the table has. */
  layout?: Layout | undefined;
}

/** From a quick path: the hand is illegal, or is written in a way that it does not read. */
const UNREAD = -1;

/**
 * Check a table, and return its evaluator.
 *
 * @throws {TableError} The table is missing, damaged, or not the one asked for.
 * @throws {TypeError} The source is no bytes and no response, or an option is unknown.
 * @throws {RangeError} The layout is unknown.
 * @example
 * const poker = await load(fetch("/poker.dat"), { digest });
 * poker.describe(poker.score("As Ks Qs Js Ts")); // "straight flush, ace high"
 */
export async function load(source: Source, options: LoadOptions = {}): Promise<Evaluator> {
  checkOptions(options, ["digest", "layout", "rules"]);
  const { digest, layout } = options;
  if (layout !== undefined && !LAYOUTS.includes(layout)) {
    throw new RangeError(`unknown layout ${shown(layout)}: choose from ${LAYOUTS.join(", ")}`);
  }
  // The standard rules have their prime layout in a table of its own.
  const rules = options.rules === "standard" && layout === "prime" ? "prime" : options.rules;
  const table = await openTable(source, "evaluator", { digest, rules });
  const { facts, readers } = openLayout(table, layout);
  return new Evaluator(facts, readers);
}

/** Scores hands; the higher score wins. `load` gives one. */
export class Evaluator extends Scale {
  readonly #bits: Int32Array;
  readonly #readerBySize: (Reader | undefined)[];
  readonly #parsed = new Uint8Array(MAX_CARDS);

  /** @internal */
  constructor(facts: Facts, readers: readonly Reader[]) {
    super(facts);
    this.#bits = bitsByCard(facts.deck);
    this.#readerBySize = Array.from({ length: MAX_CARDS + 1 }, (_, size) =>
      readers.find((_, place) => facts.sizes[place] === size),
    );
  }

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
    const score = Array.isArray(cards) ? this.#tryItems(cards) : this.#tryOthers(cards);
    return score === UNREAD ? this.#tryItems(this.#check(cards)) : score;
  }

  /**
   * Score many hands of one size.
   *
   * @param cards Their numbers, one hand after another.
   * @param size How many cards each hand has.
   * @throws {CardError} A hand is illegal, and the first such row is named; or the size is wrong.
   * @example
   * poker.scoreMany(Uint8Array.of(20, 21, 51, 47), 2); // Uint16Array [3865, …]
   */
  scoreMany(cards: Batch, size: number): Uint16Array {
    this.#checkSize(wholeNumber(size, "size"));
    const rows = new Rows(cards, size);
    const scores = new Uint16Array(rows.count);
    for (let row = 0; row < scores.length; row++) {
      const score = this.#tryBytes(rows.bytes, row * size, size);
      if (score === UNREAD) throw this.#explain(rows, row);
      scores[row] = score;
    }
    return scores;
  }

  // Arrays and bytes each have a loop of their own, as an engine compiles a loop for what it meets.

  #tryItems(items: readonly unknown[]): number {
    const size = items.length;
    if (size > MAX_CARDS) return UNREAD;
    const bits = this.#bits;
    let minors = 0;
    let majors = 0;
    for (let place = 0; place < size; place++) {
      const item = items[place];
      const card = typeof item === "number" ? item : readPlainName(item);
      if ((card & 63) !== card) return UNREAD;
      minors |= bits[2 * card];
      majors |= bits[2 * card + 1];
    }
    return this.#tryHand(minors, majors, size);
  }

  #tryBytes(bytes: Uint8Array, start: number, size: number): number {
    if (size > MAX_CARDS) return UNREAD;
    const bits = this.#bits;
    let minors = 0;
    let majors = 0;
    for (let place = 0; place < size; place++) {
      const card = bytes[start + place];
      if (card > 63) return UNREAD;
      minors |= bits[2 * card];
      majors |= bits[2 * card + 1];
    }
    return this.#tryHand(minors, majors, size);
  }

  #tryOthers(cards: unknown): number {
    if (typeof cards === "string") {
      const size = readPlainText(cards, this.#parsed);
      return size < 0 ? UNREAD : this.#tryBytes(this.#parsed, 0, size);
    }
    // Not a subclass, since Node's Buffer is one.
    const isBytes = cards instanceof Uint8Array && cards.constructor === Uint8Array;
    return isBytes ? this.#tryBytes(cards, 0, cards.length) : UNREAD;
  }

  /** A card that is repeated, or not in the deck, adds no bit. So one count finds both. */
  #tryHand(minors: number, majors: number, size: number): number {
    const reader = this.#readerBySize[size];
    if (reader === undefined || sumOverSuits(LENGTHS, minors, majors) !== size) return UNREAD;
    return reader.read(minors, majors);
  }

  #explain(rows: Rows, row: number): CardError {
    return explain(row, () => this.#check(rows.row(row)));
  }

  /** A legal hand's numbers. */
  #check(cards: Cards): number[] {
    const hand = this.checkCards(cards);
    this.#checkSize(hand.length);
    return hand;
  }

  #checkSize(size: number): void {
    if (this.sizes.includes(size)) return;
    const sizes = this.sizes.join(", ").replace(/, (\d)$/, " or $1");
    const scorer = `the ${this.info.layout} layout of ${this.info.name}`;
    throw new CardError(`${scorer} scores ${sizes} cards, not ${size}`);
  }
}
