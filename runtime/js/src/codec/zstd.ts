/**
 * Unpack one zstd frame, as RFC 8878 gives it, with no dictionary.
 *
 * Anyone can recompute a table's checksums, so a frame is not trusted: whatever it holds, this ends
 * soon, and allocates no more than the caller expects. The small decoder on npm, fzstd, loops for
 * ever on some frames of 19 bytes.
 */

import { BlockDecoder } from "./blocks.js";
import { ByteStream, ensure } from "./streams.js";
import { xxh64 } from "./xxh64.js";

const MAGIC = 0xfd2fb528;
const SKIPPABLE_MAGIC = 0x184d2a50;
const MAX_BLOCK_BYTES = 128 << 10;
const MAX_WINDOW_BITS = 31;

/** The constructor reads the header, and `unpack` the rest. Both throw a ZstdError. */
export class Frame {
  /** What it says that it holds, if it says. */
  readonly contentSize: number | undefined;
  private readonly stream: ByteStream;
  private readonly hasChecksum: boolean = false;
  private readonly dictionary: number = 0;
  private readonly windowBytes: number = 0;

  constructor(bytes: Uint8Array) {
    const stream = new ByteStream(bytes);
    this.stream = stream;
    const magic = stream.integer(4);
    // A skippable frame has no header to read, and declares no size.
    if ((magic & ~15) === SKIPPABLE_MAGIC) return;
    ensure(magic === MAGIC, "it is no zstd frame");

    const dictionaryBytes = [0, 1, 2, 4][stream.bits(2)];
    this.hasChecksum = stream.bits(1) === 1;
    ensure(stream.bits(1) === 0, "a reserved bit is set");
    stream.bits(1); // Unused.
    const isSingleSegment = stream.bits(1) === 1;
    const sizeBytes = [isSingleSegment ? 1 : 0, 2, 4, 8][stream.bits(2)];

    if (!isSingleSegment) {
      const eighths = stream.bits(3);
      const windowBits = 10 + stream.bits(5);
      ensure(windowBits <= MAX_WINDOW_BITS, "its window is too large");
      this.windowBytes = 2 ** windowBits * (1 + eighths / 8);
    }
    this.dictionary = stream.integer(dictionaryBytes);
    if (sizeBytes > 0) {
      this.contentSize = stream.integer(sizeBytes) + (sizeBytes === 2 ? 256 : 0);
      if (isSingleSegment) this.windowBytes = this.contentSize;
    }
  }

  /** The frame must fill `out` exactly, and end with the bytes that it was given. */
  unpack(out: Uint8Array): void {
    ensure(this.dictionary === 0, "it needs a dictionary");
    const blocks = new BlockDecoder(out, Math.min(this.windowBytes, MAX_BLOCK_BYTES));
    let isDone = false;
    while (!isDone) isDone = blocks.decode(this.stream);
    ensure(blocks.written === out.length, "it holds less than it declares");
    if (this.hasChecksum) {
      const checksum = Number(BigInt.asUintN(32, xxh64(out)));
      ensure(this.stream.integer(4) === checksum, "the frame's checksum does not match");
    }
    ensure(this.stream.bytesLeft === 0, "bytes are left over after the frame");
  }
}
