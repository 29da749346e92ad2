/** Flat arrays of many hands, which pass through a table's memory a run of rows at a time. */

import { type Core, ROOM } from "./core.js";
import { CardError, typeName } from "./errors.js";

/** The cards of many hands, one hand after another. A Uint8Array is the fastest. */
export type Batch = ArrayLike<number> & Iterable<number>;

const NO_TEXT = "a batch holds numbers: read text with parseCards";
/** No card, no piece and no padding. */
const ILLEGAL = 254;

/** @internal */
export class Rows {
  readonly count: number;
  readonly size: number;
  private readonly given: Batch;

  constructor(given: Batch, size: number) {
    if (!isFlatArray(given)) {
      throw new CardError(`cards must be a flat array of numbers, not ${typeName(given)}`);
    }
    if (Array.isArray(given) && typeof given[0] === "object" && given[0] !== null) {
      throw new CardError("cards must be a flat array of numbers, one hand after another");
    }
    if (typeof given[0] === "string") throw new CardError(NO_TEXT);
    if (given.length % size !== 0) {
      throw new CardError(`${given.length} cards do not make whole rows of ${size}`);
    }
    this.count = given.length / size;
    this.given = given;
    this.size = size;
  }

  /** What is no byte becomes ILLEGAL, and is never wrapped round into a card. */
  write(first: number, count: number, bytes: Uint8Array, address: number): void {
    const { given } = this;
    const start = first * this.size;
    const length = count * this.size;
    if (given instanceof Uint8Array) {
      bytes.set(given.subarray(start, start + length), address);
      return;
    }
    for (let i = 0; i < length; i++) {
      const item: unknown = given[start + i];
      bytes[address + i] = typeof item === "number" && (item & 255) === item ? item : ILLEGAL;
    }
  }

  /** As it was given, for an error's message. */
  row(row: number): number[] {
    return Array.from({ length: this.size }, (_, place) => {
      const item: unknown = this.given[row * this.size + place];
      if (typeof item !== "string") return item as number;
      throw new CardError(NO_TEXT);
    });
  }
}

/**
 * Fill `scores` from one or two arrays of as many rows.
 *
 * @param score Calls the library on so many rows, with the address of each array's.
 * @param explain Throws the cause for an illegal row.
 * @internal
 */
export function scoreRows<Scores extends Uint16Array | Int32Array>(
  core: Core,
  arrays: Rows[],
  scores: Scores,
  score: (count: number, addresses: number[]) => number,
  explain: (row: number) => unknown,
): Scores {
  const width = scores.BYTES_PER_ELEMENT;
  const rowBytes = arrays.reduce((sum, rows) => sum + rows.size, 0);
  // A whole number of the kernel's steps.
  const step = (ROOM / Math.max(rowBytes, width)) & ~15;
  const addresses = [core.input, core.input + step * arrays[0].size];
  const scoreBytes = new Uint8Array(scores.buffer);
  for (let first = 0; first < scores.length; first += step) {
    const count = Math.min(step, scores.length - first);
    arrays.forEach((rows, place) => rows.write(first, count, core.bytes, addresses[place]));
    if (score(count, addresses) < 0) throw errorOfRow(first + core.failedRow(), explain);
    scoreBytes.set(core.bytes.subarray(core.output, core.output + count * width), first * width);
  }
  return scores;
}

function errorOfRow(row: number, explain: (row: number) => unknown): CardError {
  try {
    explain(row);
  } catch (error) {
    if (!(error instanceof CardError)) throw error;
    return new CardError(`row ${row}: ${error.message}`);
  }
  return new CardError(`row ${row} changed while it was being scored`);
}

/** @internal */
export function isFlatArray(given: unknown): given is Batch {
  return Array.isArray(given) || (ArrayBuffer.isView(given) && "length" in given);
}
