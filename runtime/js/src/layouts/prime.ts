/** The prime layout: a binary search for the product of one prime for each card. */

import type { Facts } from "../facts.js";
import { UNREAD, listCards } from "../holdings.js";
import type { Reader } from "./reader.js";

export function primeReaders(facts: Facts): Reader[] {
  const primes = Array.from(facts.u8("prime.primes", [[52]]), BigInt);
  return facts.sizes.map((size) => new PrimeReader(facts, size, primes));
}

/** The search leaves out the last product, so that it ends at a score whatever it looks for. */
class PrimeReader implements Reader {
  /** Not plain numbers, since a product of seven can pass 2 ** 53. */
  private readonly primes: readonly bigint[];
  private readonly products: BigUint64Array;
  private readonly scores: Uint16Array;
  private readonly cards: Uint8Array;

  constructor(facts: Facts, size: number, primes: readonly bigint[]) {
    this.primes = primes;
    this.products = facts.u64(`prime.${size}.products`);
    this.scores = facts.scores(`prime.${size}.scores`, [[this.products.length]]);
    this.cards = new Uint8Array(size);
  }

  read(weight: number, jokers: readonly number[]): number {
    if (!listCards(weight, jokers, this.cards)) return UNREAD;
    let product = 1n;
    for (const card of this.cards) product *= this.primes[card];
    let low = 0;
    let high = this.products.length - 1;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.products[middle] < product) low = middle + 1;
      else high = middle;
    }
    return this.scores[low];
  }
}
