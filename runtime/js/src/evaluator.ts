/** Score hands. */

import { type Batch, Rows, explain } from "./batch.js";
import { type Cards, FIRST_JOKER, wholeNumber } from "./cards.js";
import { CardError, shown, tooManyArguments } from "./errors.js";
import { type Facts, MAX_CARDS } from "./facts.js";
import { UNREAD, cardWeights } from "./holdings.js";
import { LAYOUTS, type Layout, openLayout } from "./layouts/index.js";
import type { Reader } from "./layouts/reader.js";
import { readPlainName, readPlainText } from "./names.js";
import { Scale } from "./scale.js";
import { type Source, type TableOptions, checkOptions, markHandled, openTable } from "./sources.js";

/** Which table is wanted, and how to read it. */
export interface LoadOptions extends TableOptions {
  /** By default the first of hash, machine, prime, multiset and sorted that the table has. */
  layout?: Layout | undefined;
}

const HOLDEM_CARDS = 7;
const NO_READER: Reader = { read: () => UNREAD };
const NO_JOKERS: readonly number[] = [];
/** By a bit for each joker that is held, in the order that readers take cards. */
const JOKERS_BY_BITS = [NO_JOKERS, [52], [53], [53, 52]];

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
  markHandled(source);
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
  private readonly weights: Float64Array;
  private readonly readerBySize: Reader[];
  private readonly holdemReader: Reader;
  private readonly parsed = new Uint8Array(MAX_CARDS);

  /** @internal */
  constructor(facts: Facts, readers: readonly Reader[]) {
    super(facts);
    this.weights = cardWeights(facts.deck);
    this.readerBySize = Array.from(
      { length: MAX_CARDS + 1 },
      (_, size) => readers.find((_, place) => facts.sizes[place] === size) ?? NO_READER,
    );
    this.holdemReader = this.readerBySize[HOLDEM_CARDS];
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
    if (arguments.length > 1) throw tooManyArguments("score(cards), with hole and board together");
    // The usual hand takes a path short enough for an engine to inline into the caller's loop.
    if (Array.isArray(cards) && cards.length === HOLDEM_CARDS && typeof cards[0] === "number") {
      const score = this.holdemReader.read(weighSeven(cards, this.weights), NO_JOKERS);
      if (score !== UNREAD) return score;
    }
    return this.scoreAny(cards);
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
    if (arguments.length > 2) throw tooManyArguments("scoreMany(cards, size)");
    this.checkSize(wholeNumber(size, "size"));
    const rows = new Rows(cards, size);
    const scores = new Uint16Array(rows.count);
    for (let row = 0; row < scores.length; row++) {
      const score = this.tryBytes(rows.bytes, row * size, size);
      if (score === UNREAD) throw this.errorOfRow(rows, row);
      scores[row] = score;
    }
    return scores;
  }

  // Each try... is a quick path for one form of hand, and gives UNREAD for any other or for an
  // illegal one. Only `check` takes every form, and only it throws.

  /** Reads every way of writing a hand, and words the error for an illegal one. */
  private scoreAny(cards: Cards): number {
    const score = this.tryUsualForms(cards);
    if (score !== UNREAD) return score;
    const hand = this.check(cards);
    return this.tryWithJokers(hand, 0, hand.length);
  }

  private tryUsualForms(cards: unknown): number {
    if (Array.isArray(cards)) return this.tryItems(cards);
    if (typeof cards === "string") {
      const size = readPlainText(cards, this.parsed);
      return size < 0 ? UNREAD : this.tryBytes(this.parsed, 0, size);
    }
    // Not a subclass, since Node's Buffer is one.
    const isBytes = cards instanceof Uint8Array && cards.constructor === Uint8Array;
    return isBytes ? this.tryBytes(cards, 0, cards.length) : UNREAD;
  }

  // Arrays and bytes have a loop each, as an engine compiles a loop for what it meets.

  private tryItems(items: readonly unknown[]): number {
    const size = items.length;
    if (size > MAX_CARDS) return UNREAD;
    let weight = 0;
    for (let place = 0; place < size; place++) {
      const item = items[place];
      weight += this.weights[typeof item === "number" ? item : readPlainName(item)];
    }
    const score = this.readerBySize[size].read(weight, NO_JOKERS);
    const mayHaveJokers = score === UNREAD && items.every(Number.isInteger);
    return mayHaveJokers ? this.tryWithJokers(items as number[], 0, size) : score;
  }

  private tryBytes(bytes: Uint8Array, start: number, size: number): number {
    if (size > MAX_CARDS) return UNREAD;
    const weights = this.weights;
    let weight = 0;
    if (size === HOLDEM_CARDS) weight = weighSevenBytes(bytes, start, weights);
    else for (let place = 0; place < size; place++) weight += weights[bytes[start + place]];
    const score = this.readerBySize[size].read(weight, NO_JOKERS);
    return score === UNREAD ? this.tryWithJokers(bytes, start, size) : score;
  }

  /** Jokers weigh nothing, so a hand that has one is left unread at first. */
  private tryWithJokers(cards: ArrayLike<number>, start: number, size: number): number {
    let weight = 0;
    let held = 0;
    for (let place = start; place < start + size; place++) {
      const joker = cards[place] - FIRST_JOKER;
      if (joker >= 0 && joker < this.jokers) held |= 1 << joker;
      weight += this.weights[cards[place]];
    }
    return this.readerBySize[size].read(weight, JOKERS_BY_BITS[held]);
  }

  private errorOfRow(rows: Rows, row: number): CardError {
    return explain(row, () => this.check(rows.row(row)));
  }

  /** A legal hand's numbers. */
  private check(cards: Cards): number[] {
    const hand = this.checkCards(cards);
    this.checkSize(hand.length);
    return hand;
  }

  private checkSize(size: number): void {
    if (this.sizes.includes(size)) return;
    const sizes = this.sizes.join(", ").replace(/, (\d)$/, " or $1");
    const scorer = `the ${this.info.layout} layout of ${this.info.name}`;
    throw new CardError(`${scorer} scores ${sizes} cards, not ${size}`);
  }
}

const weigh = (item: unknown, weights: Float64Array): number =>
  typeof item === "number" ? weights[item] : NaN;

/** Written out, since a loop would cost as much as the look-up. */
const weighSeven = (items: readonly unknown[], weights: Float64Array): number => {
  const three = weigh(items[0], weights) + weigh(items[1], weights) + weigh(items[2], weights);
  const five = three + (weigh(items[3], weights) + weigh(items[4], weights));
  return five + (weigh(items[5], weights) + weigh(items[6], weights));
};

const weighSevenBytes = (bytes: Uint8Array, at: number, weights: Float64Array): number => {
  const three = weights[bytes[at]] + weights[bytes[at + 1]] + weights[bytes[at + 2]];
  const five = three + (weights[bytes[at + 3]] + weights[bytes[at + 4]]);
  return five + (weights[bytes[at + 5]] + weights[bytes[at + 6]]);
};
