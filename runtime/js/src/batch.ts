/** What the batches of evaluators and of Omaha share: flat arrays, cut into rows. */

import { NO_CARD } from "./cards.js";
import { CardError, typeName } from "./errors.js";

/** The cards of many hands, one hand after another. A Uint8Array is the fastest. */
export type Batch = ArrayLike<number> & Iterable<number>;

const NO_TEXT = "a batch holds numbers: read text with parseCards";

export class Rows {
  readonly count: number;
  /** What is no card's number has become NO_CARD here, and is never wrapped round into one. */
  readonly bytes: Uint8Array;
  private readonly given: Batch;
  private readonly size: number;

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
    this.bytes = given instanceof Uint8Array ? given : asBytes(given);
    this.given = given;
    this.size = size;
  }

  /** As it was given, for `explain`. */
  row(row: number): number[] {
    return Array.from({ length: this.size }, (_, place) => {
      const item: unknown = this.given[row * this.size + place];
      if (typeof item !== "string") return item as number;
      throw new CardError(NO_TEXT);
    });
  }
}

/** The error for an illegal row. `check` throws its cause. */
export function explain(row: number, check: () => unknown): CardError {
  try {
    check();
  } catch (error) {
    if (!(error instanceof CardError)) throw error;
    return new CardError(`row ${row}: ${error.message}`);
  }
  return new CardError(`row ${row} changed while it was being scored`);
}

function isFlatArray(given: unknown): boolean {
  return Array.isArray(given) || (ArrayBuffer.isView(given) && "length" in given);
}

function asBytes(items: ArrayLike<unknown>): Uint8Array {
  const bytes = new Uint8Array(items.length);
  for (let i = 0; i < bytes.length; i++) {
    const item = items[i];
    bytes[i] = typeof item === "number" && (item & 63) === item ? item : NO_CARD;
  }
  return bytes;
}
