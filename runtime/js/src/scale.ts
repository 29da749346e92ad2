/** What every scorer has: its table's identity, and what each score means. */

import { type Cards, cardName, parseCards, wholeNumber } from "./cards.js";
import { CardError } from "./errors.js";
import type { Facts } from "./facts.js";

/** What a table is. */
export interface Info {
  readonly name: string;
  readonly tableVersion: number;
  readonly formatVersion: number;
  /** The identity of its content, as 64 hex digits. */
  readonly digest: string;
  /** The one in use, or "omaha". */
  readonly layout: string;
}

interface Unpacked {
  categoryByScore: string[];
  categories: readonly string[];
  descriptions: string[];
  classicRanks: Uint16Array;
}

/** What an evaluator and an Omaha scorer share. Words are unpacked when they are first needed. */
export abstract class Scale {
  readonly info: Info;
  /** The numbers of cards that a hand may have or, in Omaha, of hole cards. */
  readonly sizes: readonly number[];
  /** The cards that it may hold. */
  readonly deck: readonly number[];
  /** How many of those are jokers, from card 52 on. */
  readonly jokers: number;
  /** The best hand's. */
  readonly topScore: number;

  private readonly facts: Facts;
  /** Apart, so that this object keeps the shape that `score` was compiled for. */
  private readonly unpacked: Partial<Unpacked> = {};

  /** @internal */
  constructor(facts: Facts) {
    const { description, formatVersion, digest } = facts.table;
    const { name, version: tableVersion } = description;
    this.facts = facts;
    this.info = Object.freeze({ name, tableVersion, formatVersion, digest, layout: facts.prefix });
    this.sizes = Object.freeze([...facts.sizes]);
    this.deck = Object.freeze([...facts.deck]);
    this.jokers = facts.jokers;
    this.topScore = facts.topScore;
  }

  /** The names of the kinds of hand, the worst first. */
  get categories(): readonly string[] {
    this.unpacked.categories ??= Object.freeze([...new Set(this.allCategories())].filter(Boolean));
    return this.unpacked.categories;
  }

  /**
   * The kind of hand.
   *
   * @throws {RangeError} No hand has that score.
   * @example
   * poker.category(3865); // "pair"
   */
  category(score: number): string {
    return this.allCategories()[this.checkScore(score)];
  }

  /**
   * The hand in words.
   *
   * @throws {RangeError} No hand has that score.
   * @example
   * poker.describe(3865); // "pair, sevens"
   */
  describe(score: number): string {
    this.unpacked.descriptions ??= this.lines("descriptions");
    return this.unpacked.descriptions[this.checkScore(score)];
  }

  /**
   * The rank among five-card hands as phe and treys give it: 1 (best) to 7462.
   *
   * @throws {RangeError} It is no score of five or more cards, or the table has no classic ranks.
   * @example
   * poker.classicRank(9841); // 1
   */
  classicRank(score: number): number {
    if (!this.facts.has("classic-ranks")) {
      throw new RangeError(`${this.info.name} has no classic ranks: they are for standard poker`);
    }
    this.unpacked.classicRanks ??= this.facts.u16("classic-ranks", 0xffff, [[this.topScore + 1]]);
    const rank = this.unpacked.classicRanks[this.checkScore(score)];
    if (rank) return rank;
    throw new RangeError(`score ${score} has no classic rank: it belongs to fewer than five cards`);
  }

  /**
   * The numbers of distinct cards of the deck.
   *
   * @internal
   */
  protected checkCards(cards: Cards): number[] {
    const hand = parseCards(cards, { jokers: this.jokers });
    for (const card of hand) {
      if (this.facts.deck.includes(card)) continue;
      const table = this.info.name;
      throw new CardError(`card ${cardName(card)} (${card}) is not in the deck of ${table}`);
    }
    return hand;
  }

  private checkScore(score: number): number {
    // A score that the rules never give, as 0 in most games, has an empty category.
    if (this.allCategories()[wholeNumber(score, "a score")]) return score;
    throw new RangeError(`${score} is not a score: they run from 1 to ${this.topScore}`);
  }

  private allCategories(): string[] {
    return (this.unpacked.categoryByScore ??= this.lines("categories"));
  }

  /** One for each score. */
  private lines(name: string): string[] {
    const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(this.facts.u8(name));
    const count = this.topScore + 1;
    // With a limit, or a section of nothing but line feeds would fill the memory.
    const lines = text.split("\n", count + 2);
    if (lines.pop() !== "" || lines.length !== count) {
      throw this.facts.malformed(`section ${name} does not have a line for each score`);
    }
    return lines;
  }
}
