/** The two ways in which zstd data is read. Neither can leave the bytes that it was given. */

/** A frame breaks the rules of RFC 8878. */
export class ZstdError extends Error {}

export function ensure(condition: boolean, fault: string): asserts condition {
  if (!condition) throw new ZstdError(fault);
}

export function highestBit(value: number): number {
  return 31 - Math.clz32(value);
}

/** Reads forward. Integers are little-endian. */
export class ByteStream {
  private readonly bytes: Uint8Array;
  private bitsRead = 0;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
  }

  get bytesLeft(): number {
    return this.bytes.length - Math.ceil(this.bitsRead / 8);
  }

  /** From the next whole byte on. */
  take(count: number): Uint8Array {
    ensure(count >= 0 && count <= this.bytesLeft, "the data ends too soon");
    const start = Math.ceil(this.bitsRead / 8);
    this.bitsRead = 8 * (start + count);
    return this.bytes.subarray(start, start + count);
  }

  rest(): Uint8Array {
    return this.take(this.bytesLeft);
  }

  integer(byteCount: number): number {
    return this.take(byteCount).reduceRight((value, byte) => 256 * value + byte, 0);
  }

  /** For the fields of headers, which are too few to need speed. */
  bits(count: number): number {
    ensure(this.bitsRead + count <= 8 * this.bytes.length, "the data ends too soon");
    let value = 0;
    for (let place = 0; place < count; place++) {
      const byte = this.bytes[Math.floor(this.bitsRead / 8)];
      value |= ((byte >> (this.bitsRead % 8)) & 1) << place;
      this.bitsRead++;
    }
    return value;
  }
}

/** Reads from the last set bit down. Past the start it gives zeros, and `bitsLeft` is negative. */
export class BackwardBits {
  bitsLeft: number;
  private readonly words: DataView;

  constructor(bytes: Uint8Array) {
    const lastByte = bytes.at(-1) ?? 0;
    ensure(lastByte !== 0, "a stream has no end mark");
    this.bitsLeft = 8 * (bytes.length - 1) + highestBit(lastByte);
    // Padded, so that a whole word can be read at any of its bytes.
    const padded = new Uint8Array(bytes.length + 3);
    padded.set(bytes);
    this.words = new DataView(padded.buffer);
  }

  /** Up to 24 bits. */
  peek(count: number): number {
    const lowest = this.bitsLeft - count;
    const mask = (1 << count) - 1;
    if (lowest >= 0) return (this.words.getInt32(lowest >> 3, true) >> (lowest & 7)) & mask;
    return this.bitsLeft > 0 ? (this.words.getInt32(0, true) << -lowest) & mask : 0;
  }

  /** Up to 31 bits. */
  read(count: number): number {
    if (count > 24) return (this.read(count - 16) << 16) | this.read(16);
    const value = this.peek(count);
    this.bitsLeft -= count;
    return value;
  }

  finish(): void {
    ensure(this.bitsLeft === 0, "a stream is not of the length that it needs");
  }
}
