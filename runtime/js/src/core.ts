/** One open table of libpokerdat, and the way into its memory. runtime/wasm/offsets.c fixes the offsets. */

import { CardError, TableError, tableFault } from "./errors.js";
import { type Calls, instantiate } from "./wasm.js";

/** What a table is. */
export interface Info {
  readonly name: string;
  readonly tableVersion: number;
  readonly formatVersion: number;
  /** The identity of its content, as 64 hex digits. */
  readonly digest: string;
  /** The one in use, or "omaha"; empty unless the table scores poker hands. */
  readonly layout: string;
}

/** The room for a call's input, and as much for its output. @internal */
export const ROOM = 1 << 16;

/** Of the fields of `pokerdat_info`. @internal */
export const INFO = {
  kind: 0,
  name: 4,
  digest: 8,
  tableVersion: 16,
  formatVersion: 24,
  deck: 32,
  sizes: 40,
  layout: 48,
  topScore: 56,
  columns: 72,
  scale: 80,
  pieces: 88,
  isBySubset: 92,
  sections: 96,
  sectionCount: 100,
  pieceNames: 104,
  copies: 108,
  valueType: 112,
};

const ERROR = { code: 0, row: 4, message: 8, bytes: 520 };
const ERROR_TYPES = [CardError, TableError];
const OPTIONS = ["digest", "name", "kind", "layout"] as const;
const OPTIONS_BYTES = 40;
const MOST_BYTES = 2 ** 31 - 1;
const OPENERS: Partial<Record<string, string>> = {
  evaluator: "load",
  omaha: "loadOmaha",
  machine: "loadMachine",
  "hand-values": "loadHandTable",
};

let decoder: TextDecoder | undefined;

/** @internal */
export class Core {
  readonly calls: Calls;
  readonly input: number;
  readonly output: number;
  readonly error: number;
  handle = 0;
  bytes = new Uint8Array();
  view = new DataView(new ArrayBuffer(0));

  private constructor(calls: Calls) {
    this.calls = calls;
    this.input = calls.malloc(ROOM);
    this.output = calls.malloc(ROOM);
    this.error = calls.malloc(ERROR.bytes);
  }

  static async open(
    file: Uint8Array,
    origin: string,
    options: Partial<Record<(typeof OPTIONS)[number], string>>,
  ): Promise<Core> {
    const core = new Core(await instantiate());
    const { calls, input, error } = core;
    core.refresh().fill(0, input, input + OPTIONS_BYTES);
    OPTIONS.forEach((key, place) => {
      // As it is, a NUL would cut the text short.
      const text = options[key]?.replaceAll("\0", "\\0");
      if (text === undefined) return;
      const address = core.copyIn(new TextEncoder().encode(`${text}\0`), origin);
      core.view.setUint32(input + 4 * place, address, true);
    });
    const address = core.copyIn(file, origin);
    core.handle = calls.pokerdat_open_buffer(address, file.length, input, error);
    calls.free(address);
    core.refresh();
    if (core.handle) return core;
    const fault = core.failure();
    fault.message = fault.message
      .replace(/^the given data/, () => origin)
      .replace(/(?<=of kind '(.*?)', not '.*'\. )Open the right file/, (_, kind: string) => {
        return `Open it with ${OPENERS[kind] ?? "openTable"}`;
      });
    throw fault;
  }

  /** After a call that may have grown the memory, which empties the old views of it. */
  refresh(): Uint8Array {
    this.view = new DataView(this.calls.memory.buffer);
    return (this.bytes = new Uint8Array(this.calls.memory.buffer));
  }

  allocate(length: number, origin: string): number {
    const address = length <= MOST_BYTES ? this.calls.malloc(length) >>> 0 : 0;
    if (!address) throw tableFault(origin, "it does not fit in memory", "Use a smaller table");
    this.refresh();
    return address;
  }

  /** The result of a call, unless that is an error's code. */
  check(result: number): number {
    if (result < 0) throw this.failure();
    return result;
  }

  /** What the last failed call reported. */
  failure(): Error {
    const type = ERROR_TYPES.at(-1 - this.view.getInt32(this.error + ERROR.code, true));
    return new (type ?? RangeError)(this.text(this.error + ERROR.message));
  }

  failedRow(): number {
    return this.u32(this.error + ERROR.row);
  }

  u32(address: number): number {
    return this.view.getUint32(address, true);
  }

  u64(address: number): bigint {
    return this.view.getBigUint64(address, true);
  }

  text(pointer: number): string {
    const address = pointer >>> 0;
    const end = address ? this.bytes.indexOf(0, address) : 0;
    decoder ??= new TextDecoder("utf-8", { ignoreBOM: true });
    return decoder.decode(this.bytes.subarray(address, end));
  }

  /** The first `count` bytes of the output. */
  results(count: number, offset = 0): number[] {
    const start = this.output + offset;
    return Array.from(this.bytes.subarray(start, start + count));
  }

  /** The address of a field of the table's `pokerdat_info`. */
  field(offset: number): number {
    return (this.calls.pokerdat_get_info(this.handle) >>> 0) + offset;
  }

  textField(offset: number): string {
    return this.text(this.u32(this.field(offset)));
  }

  /** The places of the set bits. */
  setField(offset: number): readonly number[] {
    const bits = this.u64(this.field(offset));
    return Object.freeze([...Array(64).keys()].filter((place) => (bits >> BigInt(place)) & 1n));
  }

  info(): Info {
    return Object.freeze({
      name: this.textField(INFO.name),
      tableVersion: Number(this.u64(this.field(INFO.tableVersion))),
      formatVersion: this.u32(this.field(INFO.formatVersion)),
      digest: this.textField(INFO.digest),
      layout: this.textField(INFO.layout),
    });
  }

  private copyIn(bytes: Uint8Array, origin: string): number {
    const address = this.allocate(bytes.length + 1, origin);
    this.bytes.set(bytes, address);
    return address;
  }
}
