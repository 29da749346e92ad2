/** The sorted layout: a state machine that reads a hand from its highest card down. */

import type { Facts } from "../facts.js";
import { UNREAD, listCards } from "../holdings.js";
import { type Layer, readLayers } from "./layers.js";
import type { Reader } from "./reader.js";

const WHOLE_DECK = 54;

export function sortedReaders(facts: Facts): Reader[] {
  return facts.sizes.map((size) => new SortedReader(facts, size));
}

/** A step reads less than a deck's length from where its state starts, so that must remain. */
class SortedReader implements Reader {
  private readonly layers: Layer[];
  private readonly cards: Uint8Array;
  /** For each card, the number of the deck's cards under it. */
  private readonly places = new Uint8Array(WHOLE_DECK);

  constructor(facts: Facts, size: number) {
    this.cards = new Uint8Array(size);
    for (const [place, card] of facts.deck.entries()) this.places[card] = place;
    this.layers = readLayers(facts, size, (name, length) => {
      if (length < WHOLE_DECK) throw facts.malformed(`section ${name} has the wrong type or shape`);
      return length - WHOLE_DECK;
    });
  }

  read(weight: number, jokers: readonly number[]): number {
    if (!listCards(weight, jokers, this.cards)) return UNREAD;
    const size = this.layers.length;
    let entry = 0;
    for (let depth = 0; depth < size; depth++) {
      const cardsToCome = size - 1 - depth;
      entry = this.layers[depth][entry + this.places[this.cards[depth]] - cardsToCome];
    }
    return entry;
  }
}
