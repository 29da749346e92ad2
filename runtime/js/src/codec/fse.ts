/** zstd's finite state entropy tables: RFC 8878, section 4.1. */

import { type BackwardBits, type ByteStream, ensure, highestBit } from "./streams.js";

/** The share of a symbol that is rarer than one state in the table. It still takes one. */
const RARE = -1;

/** Every step leads to a state of the table, whatever bits it reads. */
export class FseTable {
  readonly symbols: Uint8Array;
  private readonly accuracy: number;
  private readonly bitCounts: Uint8Array;
  private readonly baselines: Uint16Array;

  /** The states that the symbols' shares take must add up to 2 ** accuracy. */
  constructor(shares: readonly number[], accuracy: number) {
    const size = 1 << accuracy;
    this.symbols = spread(shares, size);
    this.accuracy = accuracy;
    this.bitCounts = new Uint8Array(size);
    this.baselines = new Uint16Array(size);
    const counters = shares.map(Math.abs);
    for (let state = 0; state < size; state++) {
      const counter = counters[this.symbols[state]]++;
      const bitCount = accuracy - highestBit(counter);
      this.bitCounts[state] = bitCount;
      this.baselines[state] = (counter << bitCount) - size;
    }
  }

  static ofOneSymbol(symbol: number): FseTable {
    return new FseTable([...new Array<number>(symbol).fill(0), 1], 0);
  }

  static read(stream: ByteStream, maxAccuracy: number, maxSymbol: number): FseTable {
    const accuracy = 5 + stream.bits(4);
    ensure(accuracy <= maxAccuracy, "an entropy table is too large");
    const shares: number[] = [];
    for (let statesLeft = 1 << accuracy; statesLeft > 0;) {
      const share = readUpTo(stream, statesLeft + 1) - 1;
      shares.push(share);
      statesLeft -= Math.abs(share);
      // A zero is followed by counts of further zeros, up to the first count under 3.
      let hasZeros = share === 0;
      while (hasZeros && shares.length <= maxSymbol) {
        const zeros = stream.bits(2);
        for (let i = 0; i < zeros; i++) shares.push(0);
        hasZeros = zeros === 3;
      }
      ensure(shares.length <= maxSymbol + 1, "an entropy table has too many symbols");
    }
    stream.take(0); // On to the next whole byte.
    return new FseTable(shares, accuracy);
  }

  firstState(bits: BackwardBits): number {
    return bits.read(this.accuracy);
  }

  nextState(state: number, bits: BackwardBits): number {
    return this.baselines[state] + bits.read(this.bitCounts[state]);
  }
}

/** The smallest values are written with one bit fewer than the others. */
function readUpTo(stream: ByteStream, highest: number): number {
  const shortBits = highestBit(highest);
  const shortValues = (2 << shortBits) - 1 - highest;
  const value = stream.bits(shortBits);
  if (value < shortValues || stream.bits(1) === 0) return value;
  return value + (1 << shortBits) - shortValues;
}

/** Each state's symbol. The rare ones take the last states, and the others are scattered. */
function spread(shares: readonly number[], size: number): Uint8Array {
  const symbols = new Uint8Array(size);
  let firstRare = size;
  shares.forEach((share, symbol) => {
    if (share === RARE) symbols[--firstRare] = symbol;
  });
  // The step shares no factor with the size, so it comes to every state.
  const step = (size >> 1) + (size >> 3) + 3;
  let state = 0;
  shares.forEach((share, symbol) => {
    for (let i = 0; i < share; i++) {
      symbols[state] = symbol;
      do state = (state + step) & (size - 1);
      while (state >= firstRare);
    }
  });
  return symbols;
}
