/** The layers of a state machine, which the machine and sorted layouts both are. */

import type { Facts } from "../facts.js";

export type Layer = Uint16Array | Uint32Array;

/**
 * One for each card: the last holds scores, and each of the others leads into the next.
 *
 * @param highestEntry Checks a layer's length, and gives the highest entry that stays inside it.
 */
export function readLayers(
  facts: Facts,
  size: number,
  highestEntry: (name: string, length: number) => number,
): Layer[] {
  const layers: Layer[] = [];
  let highest = facts.topScore;
  for (let depth = size - 1; depth >= 0; depth--) {
    const name = `${facts.prefix}.${size}.${depth}`;
    const layer = depth === size - 1 ? facts.u16(name, highest) : facts.u32(name, highest);
    highest = highestEntry(name, layer.length);
    layers.unshift(layer);
  }
  return layers;
}
