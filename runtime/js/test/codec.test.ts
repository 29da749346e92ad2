/** The package's private hash and decoder, against OpenSSL and libzstd. */

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";

import { PROJECT, pythonAnswers } from "./helpers.js";

interface Codec {
  sha256: (bytes: Uint8Array) => string;
  ZstdError: new () => Error;
  Frame: new (bytes: Uint8Array) => { contentSize?: number; unpack(out: Uint8Array): void };
}

const codec = (name: string) =>
  import(new URL(`../dist/codec/${name}.js`, PROJECT).href) as Promise<Codec>;
const { sha256 } = await codec("sha256");
const { ZstdError } = await codec("streams");
const { Frame } = await codec("zstd");

/** The content in base 64, or null if the frame is refused. */
function unpacked(bytes: Uint8Array, size: number): string | null {
  try {
    const frame = new Frame(bytes);
    if (frame.contentSize !== size) return null;
    const out = Buffer.alloc(size);
    frame.unpack(out);
    return out.toString("base64");
  } catch (error) {
    if (error instanceof ZstdError) return null;
    throw error;
  }
}

/** A frame that declares 100 bytes, and has one block. */
function frameOf(type: number, size: number, body: number[]): Uint8Array {
  const header = 1 | (type << 1) | (size << 3);
  return Uint8Array.of(
    0x28,
    0xb5,
    0x2f,
    0xfd,
    0x20,
    100,
    header,
    header >> 8,
    header >> 16,
    ...body,
  );
}

test("SHA-256 is OpenSSL's at every length of the last block", () => {
  const bytes = Uint8Array.from({ length: 300 }, (_, i) => i * 89);
  for (let end = 1; end <= bytes.length; end++) {
    const part = bytes.subarray(1, end);
    assert.equal(sha256(part), createHash("sha256").update(part).digest("hex"));
  }
});

test("a sound frame unpacks, and a spoiled one is refused or unpacks as in libzstd", () => {
  for (const { frame, size, content, isSound } of pythonAnswers().frames) {
    const found = unpacked(Buffer.from(frame, "base64"), size);
    // libzstd's fast loops pass over a few faults that the standard forbids.
    if (isSound || found !== null) assert.equal(found, content, frame);
  }
});

test("a frame must hold just what it declares, with nothing after it", () => {
  const sound = frameOf(1, 100, [0]);
  assert.equal(unpacked(sound, 100), Buffer.alloc(100).toString("base64"));
  const skippable = [0x50, 0x2a, 0x4d, 0x18, 0, 0, 0, 0];
  const followed = [[0], sound, skippable].map((more) => Uint8Array.of(...sound, ...more));
  for (const frame of [frameOf(1, 99, [0]), frameOf(1, 101, [0]), ...followed]) {
    assert.equal(unpacked(frame, 100), null);
  }
});

test("a frame that would keep a trusting decoder busy is refused", () => {
  // Huffman weights from a table of one symbol, whose steps read no bits.
  const endlessWeights = [0xa2, 0x80, 0x01, 4, 0xf0, 0x03, 0xff, 0xff, 1, 0];
  // 98,047 sequences, each with a match of over 65,000 bytes.
  const hugeMatches = [0x08, 65, 255, 255, 255, 0x54, 1, 0, 52, 0, 0, 1];
  for (const body of [endlessWeights, hugeMatches]) {
    assert.equal(unpacked(frameOf(2, body.length, body), 100), null);
  }
});
