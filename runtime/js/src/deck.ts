/** A table's deck: read its cards, and write them into the table's memory. */

import { type Cards, FIRST_JOKER, cardName, readCards } from "./cards.js";
import { type Core, INFO } from "./core.js";
import { CardError } from "./errors.js";

/** The input has this much room for one hand, or one board. */
export const HAND_ROOM = 64;

const NUMBERS = new Map([...Array(FIRST_JOKER).keys()].map((card) => [cardName(card), card]));

/** @internal */
export class Deck {
  readonly cards: readonly number[];
  readonly jokers: number;
  private readonly core: Core;

  constructor(core: Core) {
    this.core = core;
    this.cards = core.setField(INFO.deck);
    this.jokers = this.cards.filter((card) => card >= FIRST_JOKER).length;
  }

  /** The numbers of distinct cards of the deck. They are also added to `held`. */
  read(cards: Cards, held: number[] = []): number[] {
    const hand = readCards(cards, this.jokers, held);
    for (const card of hand) {
      if (this.cards.includes(card)) continue;
      const table = this.core.info().name;
      throw new CardError(`card ${cardName(card)} (${card}) is not in the deck of ${table}`);
    }
    return hand;
  }

  /** Write cards in any form, and return their number. The library may yet refuse them. */
  write(cards: Cards, address: number): number {
    if (!isArray(cards)) return this.writeAny(cards, address);
    const { length } = cards;
    if (!(length <= HAND_ROOM)) return this.writeAny(cards, address);
    const { bytes } = this.core;
    for (let i = 0; i < length; i++) {
      const item = cards[i];
      const card = typeof item === "string" ? NUMBERS.get(item) : item;
      if (typeof card !== "number" || (card & 63) !== card) return this.writeAny(cards, address);
      bytes[address + i] = card;
    }
    return length;
  }

  private writeAny(cards: Cards, address: number): number {
    const hand = this.read(cards);
    this.core.bytes.set(hand, address);
    return hand.length;
  }

  /** The result of a call on these cards. Reading them again gives an error Python's words. */
  check(result: number, cards: Cards): number {
    if (result >= 0) return result;
    const failure = this.core.failure();
    if (isArray(cards)) this.read(cards);
    throw failure;
  }
}

/** A typed array too, but not Node's Buffer, which could hold text. */
function isArray(cards: unknown): cards is ArrayLike<unknown> {
  return (
    Array.isArray(cards) ||
    (ArrayBuffer.isView(cards) && !(cards as { readUInt8?: unknown }).readUInt8)
  );
}
