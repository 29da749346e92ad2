/**
 * SHA-256, as FIPS 180-4 gives it.
 *
 * `crypto.subtle` will not do: a page on plain HTTP lacks it, and it cannot answer within a call.
 */

const BLOCK_BYTES = 64;
const PRIMES = firstPrimes(64);
const INITIAL_STATE = Int32Array.from(PRIMES.slice(0, 8), (prime) => rootFraction(prime, 2n));
const ROUND_CONSTANTS = Int32Array.from(PRIMES, (prime) => rootFraction(prime, 3n));

export function sha256(bytes: Uint8Array): string {
  const state = INITIAL_STATE.slice();
  const spare = bytes.length % BLOCK_BYTES;
  const whole = bytes.length - spare;
  absorb(state, new DataView(bytes.buffer, bytes.byteOffset, whole));

  // The rest is followed by a one bit, zeros, and the length in bits as eight bytes.
  const ending = new Uint8Array(spare + 9 <= BLOCK_BYTES ? BLOCK_BYTES : 2 * BLOCK_BYTES);
  ending.set(bytes.subarray(whole));
  ending[spare] = 0x80;
  const endingView = new DataView(ending.buffer);
  endingView.setBigUint64(ending.length - 8, 8n * BigInt(bytes.length));
  absorb(state, endingView);
  return Array.from(state, (word) => (word >>> 0).toString(16).padStart(8, "0")).join("");
}

function absorb(state: Int32Array, blocks: DataView): void {
  const schedule = new Int32Array(64);
  for (let start = 0; start < blocks.byteLength; start += BLOCK_BYTES) {
    for (let i = 0; i < 16; i++) schedule[i] = blocks.getInt32(start + 4 * i);
    extend(schedule);
    compress(state, schedule);
  }
}

function extend(schedule: Int32Array): void {
  for (let i = 16; i < 64; i++) {
    const early = schedule[i - 15];
    const late = schedule[i - 2];
    const sigma0 = rotate(early, 7) ^ rotate(early, 18) ^ (early >>> 3);
    const sigma1 = rotate(late, 17) ^ rotate(late, 19) ^ (late >>> 10);
    schedule[i] = schedule[i - 16] + sigma0 + schedule[i - 7] + sigma1;
  }
}

/** The letters are the standard's. */
function compress(state: Int32Array, schedule: Int32Array): void {
  let a = state[0];
  let b = state[1];
  let c = state[2];
  let d = state[3];
  let e = state[4];
  let f = state[5];
  let g = state[6];
  let h = state[7];
  for (let i = 0; i < 64; i++) {
    const choice = (e & f) ^ (~e & g);
    const majority = (a & b) ^ (a & c) ^ (b & c);
    const sum0 = rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22);
    const sum1 = rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25);
    const mixed = (h + sum1 + choice + ROUND_CONSTANTS[i] + schedule[i]) | 0;
    h = g;
    g = f;
    f = e;
    e = (d + mixed) | 0;
    d = c;
    c = b;
    b = a;
    a = (mixed + sum0 + majority) | 0;
  }
  state[0] += a;
  state[1] += b;
  state[2] += c;
  state[3] += d;
  state[4] += e;
  state[5] += f;
  state[6] += g;
  state[7] += h;
}

function rotate(word: number, bits: number): number {
  return (word >>> bits) | (word << (32 - bits));
}

function firstPrimes(count: number): number[] {
  const primes: number[] = [];
  for (let number = 2; primes.length < count; number++) {
    if (primes.every((prime) => number % prime)) primes.push(number);
  }
  return primes;
}

/** The first 32 bits after the point. In integers, since engines may round a root differently. */
function rootFraction(prime: number, degree: bigint): number {
  const scaled = BigInt(prime) << (32n * degree);
  let root = 0n;
  for (let bit = 1n << 35n; bit; bit >>= 1n) {
    if ((root | bit) ** degree <= scaled) root |= bit;
  }
  return Number(BigInt.asIntN(32, root));
}
