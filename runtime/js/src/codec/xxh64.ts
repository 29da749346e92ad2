/** XXH64 with a seed of 0, whose low half may end a zstd frame. */

const PRIME_1 = 0x9e3779b185ebca87n;
const PRIME_2 = 0xc2b2ae3d27d4eb4fn;
const PRIME_3 = 0x165667b19e3779f9n;
const PRIME_4 = 0x85ebca77c2b2ae63n;
const PRIME_5 = 0x27d4eb2f165667c5n;
const STRIPE_BYTES = 32;

export function xxh64(bytes: Uint8Array): bigint {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let at = bytes.length - (bytes.length % STRIPE_BYTES);
  let hash = (at ? hashStripes(view, at) : PRIME_5) + BigInt(bytes.length);

  for (; at + 8 <= bytes.length; at += 8) {
    hash = rotate(hash ^ round(0n, view.getBigUint64(at, true)), 27n) * PRIME_1 + PRIME_4;
  }
  for (; at + 4 <= bytes.length; at += 4) {
    hash = rotate(hash ^ (BigInt(view.getUint32(at, true)) * PRIME_1), 23n) * PRIME_2 + PRIME_3;
  }
  for (; at < bytes.length; at++) {
    hash = rotate(hash ^ (BigInt(bytes[at]) * PRIME_5), 11n) * PRIME_1;
  }

  hash = wrap(hash);
  hash = wrap((hash ^ (hash >> 33n)) * PRIME_2);
  hash = wrap((hash ^ (hash >> 29n)) * PRIME_3);
  return hash ^ (hash >> 32n);
}

function hashStripes(view: DataView, end: number): bigint {
  const lanes = BigUint64Array.of(PRIME_1 + PRIME_2, PRIME_2, 0n, -PRIME_1);
  for (let at = 0; at < end; at += 8) {
    const lane = (at >> 3) & 3;
    lanes[lane] = round(lanes[lane], view.getBigUint64(at, true));
  }
  let hash = rotate(lanes[0], 1n) + rotate(lanes[1], 7n);
  hash += rotate(lanes[2], 12n) + rotate(lanes[3], 18n);
  for (const lane of lanes) hash = (hash ^ round(0n, lane)) * PRIME_1 + PRIME_4;
  return hash;
}

/** With constant shifts and each step wrapped, an engine can keep this in machine words. */
function round(lane: bigint, input: bigint): bigint {
  const sum = BigInt.asUintN(64, lane + input * PRIME_2);
  return BigInt.asUintN(64, ((sum << 31n) | (sum >> 33n)) * PRIME_1);
}

function rotate(value: bigint, bits: bigint): bigint {
  return wrap(value << bits) | (wrap(value) >> (64n - bits));
}

function wrap(value: bigint): bigint {
  return BigInt.asUintN(64, value);
}
