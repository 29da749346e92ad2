/** zstd's Huffman codes, for literals: RFC 8878, section 4.2. */

import { FseTable } from "./fse.js";
import { BackwardBits, ByteStream, ensure, highestBit } from "./streams.js";

const LONGEST_CODE = 11;
const MAX_WRITTEN_WEIGHTS = 255;
const BAD_WEIGHTS = "a Huffman table is malformed";

export class HuffmanTable {
  private readonly longestCode: number;
  /** By the next `longestCode` bits of a stream. */
  private readonly symbols: Uint8Array;
  private readonly codeLengths: Uint8Array;

  constructor(stream: ByteStream) {
    const weights = readWeights(stream);
    const taken = weights.reduce((sum, weight) => sum + entriesOf(weight), 0);
    this.longestCode = highestBit(taken) + 1;
    ensure(taken > 0 && this.longestCode <= LONGEST_CODE, BAD_WEIGHTS);

    // The last symbol's weight is not written: it takes the rest of the table.
    const size = 1 << this.longestCode;
    const lastWeight = highestBit(size - taken) + 1;
    ensure(taken + entriesOf(lastWeight) === size, BAD_WEIGHTS);
    weights.push(lastWeight);

    this.symbols = new Uint8Array(size);
    this.codeLengths = new Uint8Array(size);
    let start = 0;
    for (let weight = 1; weight <= this.longestCode; weight++) {
      for (let symbol = 0; symbol < weights.length; symbol++) {
        if (weights[symbol] !== weight) continue;
        const end = start + entriesOf(weight);
        this.symbols.fill(symbol, start, end);
        this.codeLengths.fill(this.longestCode + 1 - weight, start, end);
        start = end;
      }
    }
  }

  decodeOne(packed: Uint8Array, out: Uint8Array): void {
    const bits = new BackwardBits(packed);
    for (let i = 0; i < out.length; i++) {
      const entry = bits.peek(this.longestCode);
      out[i] = this.symbols[entry];
      bits.bitsLeft -= this.codeLengths[entry];
    }
    bits.finish();
  }

  /** Four streams, after the lengths of the first three. */
  decodeFour(stream: ByteStream, out: Uint8Array): void {
    const lengths = [stream.integer(2), stream.integer(2), stream.integer(2)];
    const quarter = Math.ceil(out.length / 4);
    ensure(3 * quarter <= out.length, "there are too few literals for four streams");
    lengths.forEach((length, part) => {
      this.decodeOne(stream.take(length), out.subarray(part * quarter, (part + 1) * quarter));
    });
    this.decodeOne(stream.rest(), out.subarray(3 * quarter));
  }
}

function entriesOf(weight: number): number {
  return (1 << weight) >> 1;
}

function readWeights(stream: ByteStream): number[] {
  const header = stream.integer(1);
  if (header < 128) return decodeWeights(new ByteStream(stream.take(header)));
  const count = header - 127;
  const pairs = Array.from(stream.take(Math.ceil(count / 2)));
  return pairs.flatMap((pair) => [pair >> 4, pair & 15]).slice(0, count);
}

/** Two states take turns, until one of them runs out of bits. */
function decodeWeights(stream: ByteStream): number[] {
  const table = FseTable.read(stream, 6, LONGEST_CODE);
  const bits = new BackwardBits(stream.rest());
  const states = [table.firstState(bits), table.firstState(bits)];
  ensure(bits.bitsLeft >= 0, BAD_WEIGHTS);
  const weights: number[] = [];
  let turn = 0;
  while (bits.bitsLeft >= 0) {
    weights.push(table.symbols[states[turn]]);
    // A step may read no bits at all, so only this is sure to end the loop.
    ensure(weights.length < MAX_WRITTEN_WEIGHTS, BAD_WEIGHTS);
    states[turn] = table.nextState(states[turn], bits);
    turn = 1 - turn;
  }
  weights.push(table.symbols[states[turn]]);
  return weights;
}
