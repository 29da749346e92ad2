/**
 * What a table that scores hands says of itself, and its sections by name.
 *
 * A checksum says nothing of safety, since anyone can recompute it. An index past the end of a typed
 * array gives `undefined`, and so a wrong score with no error. So every fact, type and shape is
 * checked here, and every value that is used as an index is bounded.
 */

import { FIRST_JOKER } from "./cards.js";
import type { Table } from "./container.js";
import type { TableError } from "./errors.js";

export const MAX_CARDS = 9;

/** The others take up to seven cards of whole ranks. */
const ANY_DECK_LAYOUTS = ["multiset", "sorted"];
const MAX_PLAIN_CARDS = 7;
const MAX_EVALUATOR_BYTES = 1 << 28;

/** Those that a section may have. Without them, any will do. */
type Shapes = readonly (readonly number[])[];

/** Of the part of a table whose sections begin with `prefix`: a layout's name, or "omaha". */
export class Facts {
  readonly table: Table;
  readonly prefix: string;
  readonly sizes: readonly number[];
  readonly handSize: number;
  readonly topScore: number;
  readonly flushSize: number;
  readonly wildRanks: readonly number[];
  readonly jokers: number;
  readonly deck: readonly number[];

  constructor(table: Table, prefix: string) {
    this.table = table;
    this.prefix = prefix;
    if (table.description.rawBytes > MAX_EVALUATOR_BYTES) {
      throw this.malformed("it unpacks to more than the limit of 256 MiB");
    }
    const takesAnyDeck = ANY_DECK_LAYOUTS.includes(prefix);
    const mostCards = takesAnyDeck ? MAX_CARDS : MAX_PLAIN_CARDS;
    this.sizes = this.fact(`${prefix}.sizes`, 1, mostCards, mostCards);
    [this.handSize] = this.fact("hand-size", 1, mostCards);
    [this.topScore] = this.fact("top-score", 1, 0xffff);
    [this.flushSize] =
      prefix === "multiset"
        ? this.fact("multiset.flush-size", 1, MAX_CARDS + 1)
        : this.fact("flush-size", 0, MAX_PLAIN_CARDS + 1);

    const ranks = this.fact("ranks", 0, 12, 13);
    const missing = this.optionalFact("missing-cards", 0, 51, 52);
    this.wildRanks = this.optionalFact("wild-ranks", 0, 12, 13);
    this.jokers = this.optionalFact("jokers", 1, 2, 1).at(0) ?? 0;
    if ((missing.length || this.wildRanks.length || this.jokers) && !takesAnyDeck) {
      throw this.malformed(`its deck does not fit the ${prefix} layout`);
    }
    const cards = Array.from({ length: FIRST_JOKER + this.jokers }, (_, card) => card);
    this.deck = cards.filter(
      (card) => card >= FIRST_JOKER || (ranks.includes(card >> 2) && !missing.includes(card)),
    );
    if (this.deck.length === 0) throw this.malformed("its deck is empty");
  }

  malformed(cause: string): TableError {
    return this.table.fault(`it is malformed: ${cause}`);
  }

  has(name: string): boolean {
    return this.table.packed.has(name);
  }

  u8(name: string, shapes?: Shapes): Uint8Array {
    return new Uint8Array(this.unpack(name, "u8", shapes));
  }

  u16(name: string, highest: number, shapes?: Shapes): Uint16Array {
    return this.bounded(name, new Uint16Array(this.unpack(name, "u16", shapes)), highest);
  }

  u32(name: string, highest: number): Uint32Array {
    return this.bounded(name, new Uint32Array(this.unpack(name, "u32")), highest);
  }

  u64(name: string): BigUint64Array {
    return new BigUint64Array(this.unpack(name, "u64"));
  }

  scores(name: string, shapes?: Shapes): Uint16Array {
    return this.u16(name, this.topScore, shapes);
  }

  private unpack(name: string, type: string, shapes?: Shapes): ArrayBuffer {
    const packed = this.table.packed.get(name);
    if (!packed) throw this.malformed(`section ${name} is missing`);
    const { section } = packed;
    const hasShape = shapes?.some((shape) => shape.join() === section.shape.join()) ?? true;
    if (section.type !== type || !hasShape) {
      throw this.malformed(`section ${name} has the wrong type or shape`);
    }
    return this.table.unpack(name, packed);
  }

  private bounded<Items extends Uint16Array | Uint32Array>(
    name: string,
    items: Items,
    highest: number,
  ) {
    for (let i = items.length - 1; i >= 0; i--) {
      if (items[i] <= highest) continue;
      throw this.malformed(`section ${name} holds a value above ${highest}`);
    }
    return items;
  }

  private optionalFact(key: string, low: number, high: number, most: number): number[] {
    return this.table.description.facts.has(key) ? this.fact(key, low, high, most) : [];
  }

  /** From 1 to `most` numbers, ascending. */
  private fact(key: string, low: number, high: number, most = 1): number[] {
    const values = this.table.description.facts.get(key) ?? [];
    const isInRange = values.every((value) => value >= low && value <= high);
    const isAscending = values.every((value, i) => i === 0 || value > values[i - 1]);
    if (values.length === 0 || values.length > most || !isInRange || !isAscending) {
      throw this.malformed(`the fact ${key} is missing or out of range`);
    }
    return values;
  }
}
