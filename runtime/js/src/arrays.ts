/** Read the arrays of any table. */

import { type Core, INFO, type Info } from "./core.js";
import { shown, tableFault } from "./errors.js";
import { type Source, type TableOptions, open } from "./sources.js";

const ARRAY_TYPES = {
  u8: Uint8Array,
  u16: Uint16Array,
  u32: Uint32Array,
  u64: BigUint64Array,
  i8: Int8Array,
  i16: Int16Array,
  i32: Int32Array,
  i64: BigInt64Array,
  f32: Float32Array,
  f64: Float64Array,
  bool: Uint8Array,
};
const SECTION = { items: 0, type: 4, count: 8, dimensions: 12, shape: 16, name: 80, bytes: 152 };

/** A flat typed array, row by row, with the shape that it was stored in. A boolean is a byte. */
export type Section = (
  | Uint8Array
  | Uint16Array
  | Uint32Array
  | BigUint64Array
  | Int8Array
  | Int16Array
  | Int32Array
  | BigInt64Array
  | Float32Array
  | Float64Array
) & { readonly shape: readonly number[] };

/**
 * Check a table of any kind, such as one of arrays, and unpack its sections.
 *
 * @throws {TableError} The table is missing, damaged, or not the one asked for.
 * @example
 * (await openTable(fetch("/poker-strategy.dat"))).section("ev");
 */
export async function openTable(source: Source, options?: TableOptions): Promise<Table> {
  return new Table(await open("arrays", [source, options]));
}

/** Named arrays. `openTable` gives one. */
export class Table {
  readonly info: Info;
  /** The names of its arrays. */
  readonly sections: readonly string[];
  /** @internal */
  private readonly core: Core;

  /** @internal */
  constructor(core: Core) {
    this.core = core;
    this.info = core.info();
    const places = [...Array(core.u32(core.field(INFO.sectionCount))).keys()];
    this.sections = Object.freeze(
      places.map((place) => core.text(this.addressOf(place) + SECTION.name)),
    );
  }

  /**
   * A copy of one array.
   *
   * @throws {TableError} It has no such section.
   */
  section(name: string): Section {
    if (!this.sections.includes(name)) {
      const known = `Its sections are ${this.sections.join(", ")}`;
      throw tableFault(this.info.name, `it has no section ${shown(name)}`, known);
    }
    const { core } = this;
    const at = this.addressOf(this.sections.indexOf(name));
    const type = ARRAY_TYPES[core.text(core.u32(at + SECTION.type)) as keyof typeof ARRAY_TYPES];
    const items = new type(
      core.bytes.buffer,
      core.u32(at + SECTION.items),
      core.u32(at + SECTION.count),
    );
    const axes = [...Array(core.u32(at + SECTION.dimensions)).keys()];
    const shape = axes.map((axis) => Number(core.u64(at + SECTION.shape + 8 * axis)));
    return Object.defineProperty(items.slice(), "shape", { value: shape }) as Section;
  }

  private addressOf(place: number): number {
    return this.core.u32(this.core.field(INFO.sections)) + place * SECTION.bytes;
  }
}
