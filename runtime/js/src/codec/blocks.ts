/** The blocks of a zstd frame: RFC 8878, sections 3.1.1.2 to 3.1.1.5. */

import { FseTable } from "./fse.js";
import { HuffmanTable } from "./huffman.js";
import { BackwardBits, ByteStream, ensure } from "./streams.js";

// The types of a block, of its literals, and of a table for its sequences.
const PLAIN = 0;
const ONE_VALUE = 1;
const COMPRESSED = 2;

/** One of the three numbers of a sequence. */
interface Field {
  maxAccuracy: number;
  maxSymbol: number;
  predefined: FseTable;
}

const LITERAL_LENGTH: Field = {
  maxAccuracy: 9,
  maxSymbol: 35,
  predefined: new FseTable(
    [4, 3, ...run(11, 2), 1, 1, 1, ...run(9, 2), 3, 2, ...run(5, 1), ...run(4, -1)],
    6,
  ),
};
const OFFSET: Field = {
  maxAccuracy: 8,
  maxSymbol: 31,
  predefined: new FseTable([...run(6, 1), 2, 2, 2, ...run(15, 1), ...run(5, -1)], 5),
};
const MATCH_LENGTH: Field = {
  maxAccuracy: 9,
  maxSymbol: 52,
  predefined: new FseTable([1, 4, 3, ...run(6, 2), ...run(37, 1), ...run(7, -1)], 6),
};

// By symbol: how many more bits a length has, and what they are added to.
const LONG_LENGTH_BITS = [7, 8, 9, 10, 11, 12, 13, 14, 15, 16];
const LITERAL_BITS = [...run(16, 0), 1, 1, 1, 1, 2, 2, 3, 3, 4, 6, ...LONG_LENGTH_BITS];
const MATCH_BITS = [...run(32, 0), 1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, ...LONG_LENGTH_BITS];
const LITERAL_BASES = bases(0, LITERAL_BITS);
const MATCH_BASES = bases(3, MATCH_BITS);

/**
 * Unpacks a frame's blocks in turn, into `out`.
 *
 * Nothing is copied before it is known to fit, and every sequence writes at least three bytes. So
 * whatever a frame claims, the work is linear in the lengths of the frame and of `out`.
 */
export class BlockDecoder {
  written = 0;
  private readonly out: Uint8Array;
  private readonly maxBlockBytes: number;
  private blockEnd = 0;

  // A block may use these again from those before it.
  private huffman: HuffmanTable | undefined;
  private readonly tables = new Map<Field, FseTable>();
  private readonly recentOffsets = [1, 4, 8];

  constructor(out: Uint8Array, maxBlockBytes: number) {
    this.out = out;
    this.maxBlockBytes = maxBlockBytes;
  }

  /** Returns whether the block was the last. */
  decode(frame: ByteStream): boolean {
    const isLast = frame.bits(1) === 1;
    const type = frame.bits(2);
    const size = frame.bits(21);
    this.blockEnd = Math.min(this.written + this.maxBlockBytes, this.out.length);
    if (type === PLAIN) {
      this.append(frame.take(size));
    } else if (type === ONE_VALUE) {
      this.ensureRoom(size);
      this.out.fill(frame.integer(1), this.written, this.written + size);
      this.written += size;
    } else {
      ensure(type === COMPRESSED, "a block is of an unknown type");
      ensure(size <= this.maxBlockBytes, "a block is too long");
      const block = new ByteStream(frame.take(size));
      this.runSequences(block, this.readLiterals(block));
    }
    return isLast;
  }

  private ensureRoom(count: number): void {
    ensure(this.written + count <= this.blockEnd, "it holds more than it declares");
  }

  private append(bytes: Uint8Array): void {
    this.ensureRoom(bytes.length);
    this.out.set(bytes, this.written);
    this.written += bytes.length;
  }

  private readLiterals(block: ByteStream): Uint8Array {
    const type = block.bits(2);
    if (type === PLAIN || type === ONE_VALUE) {
      let countBits = 5;
      if (block.bits(1)) countBits = block.bits(1) ? 20 : 12;
      const count = block.bits(countBits);
      this.ensureRoom(count);
      return type === PLAIN ? block.take(count) : new Uint8Array(count).fill(block.integer(1));
    }

    const sizeFormat = block.bits(2);
    const sizeBits = [10, 10, 14, 18][sizeFormat];
    const count = block.bits(sizeBits);
    this.ensureRoom(count);
    const packed = new ByteStream(block.take(block.bits(sizeBits)));
    if (type === COMPRESSED) this.huffman = new HuffmanTable(packed);
    ensure(this.huffman !== undefined, "there is no Huffman table to repeat");
    const literals = new Uint8Array(count);
    if (sizeFormat === 0) this.huffman.decodeOne(packed.rest(), literals);
    else this.huffman.decodeFour(packed, literals);
    return literals;
  }

  private readTable(block: ByteStream, field: Field, type: number): FseTable {
    let table = this.tables.get(field);
    if (type === PLAIN) {
      table = field.predefined;
    } else if (type === ONE_VALUE) {
      const symbol = block.integer(1);
      ensure(symbol <= field.maxSymbol, "a sequence has an unknown code");
      table = FseTable.ofOneSymbol(symbol);
    } else if (type === COMPRESSED) {
      table = FseTable.read(block, field.maxAccuracy, field.maxSymbol);
    }
    ensure(table !== undefined, "there is no entropy table to repeat");
    this.tables.set(field, table);
    return table;
  }

  /** A sequence copies some literals, and then some of what is already written. */
  private runSequences(block: ByteStream, literals: Uint8Array): void {
    const count = readSequenceCount(block);
    if (count === 0) {
      ensure(block.bytesLeft === 0, "bytes are left over in a block");
      this.append(literals);
      return;
    }
    const types = block.integer(1);
    ensure((types & 3) === 0, "a reserved bit is set");
    const literalTable = this.readTable(block, LITERAL_LENGTH, types >> 6);
    const offsetTable = this.readTable(block, OFFSET, (types >> 4) & 3);
    const matchTable = this.readTable(block, MATCH_LENGTH, (types >> 2) & 3);

    const bits = new BackwardBits(block.rest());
    let literalState = literalTable.firstState(bits);
    let offsetState = offsetTable.firstState(bits);
    let matchState = matchTable.firstState(bits);
    let literalsUsed = 0;
    for (let left = count; left > 0; left--) {
      const offsetCode = offsetTable.symbols[offsetState];
      const matchCode = matchTable.symbols[matchState];
      const literalCode = literalTable.symbols[literalState];
      const offsetValue = ((1 << offsetCode) >>> 0) + bits.read(offsetCode);
      const matchLength = MATCH_BASES[matchCode] + bits.read(MATCH_BITS[matchCode]);
      const literalLength = LITERAL_BASES[literalCode] + bits.read(LITERAL_BITS[literalCode]);
      if (left > 1) {
        literalState = literalTable.nextState(literalState, bits);
        matchState = matchTable.nextState(matchState, bits);
        offsetState = offsetTable.nextState(offsetState, bits);
      }

      this.copy(literals, literalsUsed, literalLength);
      literalsUsed += literalLength;
      const offset = this.takeOffset(offsetValue, literalLength);
      ensure(offset > 0 && offset <= this.written, "a match lies outside the content");
      this.copy(this.out, this.written - offset, matchLength);
    }
    bits.finish();
    this.append(literals.subarray(literalsUsed));
  }

  /** Byte by byte, since a match may overlap what it writes. */
  private copy(source: Uint8Array, start: number, count: number): void {
    this.ensureRoom(count);
    ensure(start + count <= source.length, "a sequence runs out of literals");
    const out = this.out;
    const written = this.written;
    for (let i = 0; i < count; i++) out[written + i] = source[start + i];
    this.written += count;
  }

  /** The values 1 to 3 stand for recent offsets. Whichever is used becomes the most recent. */
  private takeOffset(value: number, literalLength: number): number {
    const recent = this.recentOffsets;
    let place = 3;
    let offset = value - 3;
    if (value <= 3) {
      place = literalLength === 0 ? value : value - 1;
      offset = place === 3 ? recent[0] - 1 : recent[place];
    }
    if (place > 1) recent[2] = recent[1];
    if (place > 0) recent[1] = recent[0];
    recent[0] = offset;
    return offset;
  }
}

function readSequenceCount(block: ByteStream): number {
  const first = block.integer(1);
  if (first < 128) return first;
  return first < 255 ? 256 * (first - 128) + block.integer(1) : 0x7f00 + block.integer(2);
}

function run(count: number, value: number): number[] {
  return new Array<number>(count).fill(value);
}

/** Each symbol's lengths begin where those of the one before it end. */
function bases(first: number, extraBits: readonly number[]): number[] {
  const found = [first];
  for (const bits of extraBits) found.push(found[found.length - 1] + (1 << bits));
  return found;
}
