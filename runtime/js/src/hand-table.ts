/** Look up the values of a hand, such as its strength, its bucket or its 32 holds. */

import type { Cards } from "./cards.js";
import { type Core, INFO, type Info } from "./core.js";
import { Deck } from "./deck.js";
import { tooManyArguments } from "./errors.js";
import { type Source, type TableOptions, open } from "./sources.js";

/**
 * Check a table of hand values, and return it.
 *
 * @throws {TableError} The table is missing, damaged, or not the one asked for.
 * @example
 * (await loadHandTable(fetch("/poker-jacks-or-better.dat"))).lookup("Ks 2c As Qs Js");
 */
export async function loadHandTable(source: Source, options?: TableOptions): Promise<HandTable> {
  return new HandTable(await open("hand-values", [source, options]));
}

/** Values for every hand. `loadHandTable` gives one. */
export class HandTable {
  readonly info: Info;
  /** How many values a hand has. */
  readonly columns: number;
  /** What `lookup` divides the stored integers by. */
  readonly scale: number;
  /** Whether value m is for the cards at the set bits of m, in the caller's order. */
  readonly bySubset: boolean;
  /** @internal */
  private readonly core: Core;
  /** @internal */
  private readonly deck: Deck;
  /** @internal */
  private readonly row: BigInt64Array | BigUint64Array;

  /** @internal */
  constructor(core: Core) {
    this.core = core;
    this.deck = new Deck(core);
    this.info = core.info();
    this.columns = core.u32(core.field(INFO.columns));
    this.scale = Number(core.u64(core.field(INFO.scale)));
    this.bySubset = core.u32(core.field(INFO.isBySubset)) !== 0;
    // This is the last allocation, so the memory does not move after it.
    const address = core.allocate(8 * this.columns, this.info.name);
    const type = core.textField(INFO.valueType) === "u64" ? BigUint64Array : BigInt64Array;
    this.row = new type(core.bytes.buffer, address, this.columns);
  }

  /**
   * A hand's values, of which a table of buckets has one. The cards come round after round.
   *
   * @throws {CardError} A card is unknown or repeated, or there are too few or too many.
   * @throws {RangeError} A whole number is too large for a double. Use `stored` for such a table.
   */
  lookup(cards: Cards): number[] {
    if (arguments.length > 1) throw tooManyArguments("lookup(cards), with the cards together");
    const values = this.stored(cards).map((stored) => Number(stored) / this.scale);
    if (this.scale > 1 || values.every(Number.isSafeInteger)) return values;
    throw new RangeError(`${this.info.name} has a value past 2**53: call stored, which is exact`);
  }

  /**
   * A hand's integers as they are stored, before they are divided by `scale`.
   *
   * @throws {CardError} As for `lookup`.
   */
  stored(cards: Cards): bigint[] {
    if (arguments.length > 1) throw tooManyArguments("stored(cards), with the cards together");
    const { calls, handle, input, error } = this.core;
    const count = this.deck.write(cards, input);
    this.core.check(
      calls.pokerdat_lookup(handle, input, count, this.row.byteOffset, this.columns, error),
    );
    return Array.from(this.row);
  }
}
