/** What an evaluator and an Omaha scorer share: what scores mean, showdowns and odds. */

import { type Batch, isFlatArray } from "./batch.js";
import type { Cards } from "./cards.js";
import { type Core, INFO, type Info } from "./core.js";
import { Deck, HAND_ROOM } from "./deck.js";
import { tooManyArguments, wholeNumber } from "./errors.js";
import { type Equity, type EquityOptions, equity, winners } from "./odds.js";

export abstract class Scorer {
  readonly info: Info;
  /** The numbers of cards that a hand may have or, in Omaha, of hole cards. */
  readonly sizes: readonly number[];
  /** The cards that it may hold. */
  readonly deck: readonly number[];
  /** How many of those are jokers, from card 52 on. */
  readonly jokers: number;
  /** The best hand's. */
  readonly topScore: number;
  /** The names of the kinds of hand, the worst first. */
  readonly categories: readonly string[];

  /** @internal */
  protected readonly core: Core;
  /** @internal */
  protected readonly cards: Deck;

  /** @internal */
  constructor(core: Core) {
    this.core = core;
    this.cards = new Deck(core);
    this.info = core.info();
    this.sizes = core.setField(INFO.sizes);
    this.deck = this.cards.cards;
    this.jokers = this.cards.jokers;
    this.topScore = core.u32(core.field(INFO.topScore));
    const names = Array.from({ length: this.topScore + 1 }, (_, score) =>
      core.text(core.calls.pokerdat_category(core.handle, score, 0)),
    );
    this.categories = Object.freeze([...new Set(names)].filter(Boolean));
  }

  /**
   * The kind of hand.
   *
   * @throws {RangeError} No hand has that score.
   * @example
   * poker.category(3865); // "pair"
   */
  category(score: number): string {
    return this.words(this.core.calls.pokerdat_category, score);
  }

  /**
   * The hand in words.
   *
   * @throws {RangeError} No hand has that score.
   * @example
   * poker.describe(9841); // "straight flush, ace high"
   */
  describe(score: number): string {
    return this.words(this.core.calls.pokerdat_describe, score);
  }

  /**
   * The rank among five-card hands as phe and treys give it: 1 (best) to 7462.
   *
   * @throws {RangeError} It is not a score of five or more cards, or the table has no classic ranks.
   */
  classicRank(score: number): number {
    const { calls, handle, error } = this.core;
    return this.core.check(
      calls.pokerdat_classic_rank(handle, wholeNumber(score, "a score"), error),
    );
  }

  /**
   * The game's own number for a score, such as its payout. It is 0 for no hand.
   *
   * @throws {RangeError} It is not a score, or the table's rules have no points.
   */
  points(score: number): number;
  points(scores: Batch): number[];
  points(score: number | Batch): number | number[] {
    if (isFlatArray(score)) return Array.from(score, (one) => this.points(one));
    const { calls, handle, output, error } = this.core;
    this.core.check(calls.pokerdat_points(handle, wholeNumber(score, "a score"), output, error));
    return Number(this.core.view.getBigInt64(output, true));
  }

  /**
   * The cards that play, the most significant first; none if no hand qualifies.
   *
   * @param board Omaha needs it. Otherwise its cards may just as well be among `cards`.
   * @throws {CardError} A card is unknown or repeated, or there are too few or too many.
   * @example
   * formatCards(poker.bestHand("2c 7c 7d Ah 3d 9s Kd")); // "7c 7d Ah Kd 9s"
   */
  bestHand(cards: Cards, board: Cards = []): number[] {
    if (arguments.length > 2) throw tooManyArguments("bestHand(cards, board)");
    const { calls, handle, input, output, error, bytes } = this.core;
    const seen: number[] = [];
    const [held, shown] = [cards, board].map((some) => this.cards.read(some, seen));
    const shared = input + HAND_ROOM;
    bytes.set(held, input);
    bytes.set(shown, shared);
    const sizes = [input, held.length, shared, shown.length];
    return this.core.results(
      this.core.check(calls.pokerdat_best_hand(handle, ...sizes, output, error)),
    );
  }

  /**
   * The players with the best hand, counting from 0. The board is scored as it stands.
   *
   * @throws {CardError} A card is unknown or repeated, or there are too few or too many.
   * @example
   * poker.winners(["Ah Kh", "Qs Qd", "As Kd"], "Ac 7d 2s 9h 3c"); // [0, 2]
   */
  winners(hands: readonly Cards[], board: Cards = []): number[] {
    if (arguments.length > 2) throw tooManyArguments("winners(hands, board)");
    return winners(this.core, this.cards, hands, board);
  }

  /**
   * The equity of 2 to 10 players: exact where that takes about half a second, and else sampled.
   *
   * @param hands Each player's cards, with `*` for an unknown one; or "random".
   * @throws {CardError} A card is unknown or repeated, or there are too few or too many.
   * @throws {RangeError} There are too few or too many players, or an option is out of range.
   * @example
   * poker.equity(["Ah Kh", "Qs Qd"], { board: "2h 7h Jc" }).equity;
   */
  equity(hands: readonly Cards[], options: EquityOptions = {}): Equity {
    if (arguments.length > 2) throw tooManyArguments("equity(hands, { board, dead })");
    return equity(this.core, this.cards, hands, options);
  }

  private words(call: (...numbers: number[]) => number, score: number): string {
    const address = call(this.core.handle, wholeNumber(score, "a score"), this.core.error);
    if (!address) throw this.core.failure();
    return this.core.text(address);
  }
}
