/** The machine layout: a state machine that reads one card at a time. */

import type { Facts } from "../facts.js";
import { UNREAD, listCards } from "../holdings.js";
import { type Layer, readLayers } from "./layers.js";
import type { Reader } from "./reader.js";

const GROUPS = 4;
/** Two bits for each suit's group. */
const FIRST_GROUPS = 0b11_10_01_00;

export function machineReaders(facts: Facts): Reader[] {
  return facts.sizes.map((size) => new MachineReader(facts, size));
}

/** A step reads one of four rows from its target on, so four must remain after each. */
class MachineReader implements Reader {
  private readonly layers: Layer[];
  private readonly cards: Uint8Array;

  constructor(facts: Facts, size: number) {
    this.cards = new Uint8Array(size);
    this.layers = readLayers(facts, size, (name, length) => {
      const rows = length / 13;
      if (!Number.isInteger(rows) || rows < GROUPS || rows > 2 ** 24) {
        throw facts.malformed(`section ${name} is not 4 to 2**24 rows of 13`);
      }
      return 256 * (rows - GROUPS) + 255;
    });
  }

  read(weight: number, jokers: readonly number[]): number {
    if (!listCards(weight, jokers, this.cards)) return UNREAD;
    let entry = 0;
    let groups = FIRST_GROUPS;
    for (let depth = 0; depth < this.layers.length; depth++) {
      const card = this.cards[depth];
      const row = (entry >>> 8) + groupOf(card & 3, groups);
      entry = this.layers[depth][13 * row + (card >> 2)];
      groups = regroup(groups, entry);
    }
    return entry;
  }
}

function groupOf(place: number, groups: number): number {
  return (groups >>> (2 * place)) & 3;
}

/** An entry's low byte has the new group of each present group. */
function regroup(groups: number, entry: number): number {
  let next = 0;
  for (let suit = 0; suit < 4; suit++) next |= groupOf(groupOf(suit, groups), entry) << (2 * suit);
  return next;
}
