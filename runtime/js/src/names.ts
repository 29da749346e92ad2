/**
 * A quick reader of the usual ways to write cards: "As Kd", "AsKd", "As,Kd" and ["As", "Kd"].
 *
 * It gives up on anything else, and finds no repeats. `parseCards` reads the rest, and words errors.
 */

import { NO_CARD, RANKS, SUITS } from "./cards.js";

const SPACE = 0x20;
const COMMA = 0x2c;
/** Its sum with any other part is negative too. */
const NO_PART = -128;
const RANK_PARTS = partsByCode(RANKS, 4);
const SUIT_PARTS = partsByCode(SUITS, 1);

/** Write the cards to `out`, and return their number; or -1. */
export function readPlainText(text: string, out: Uint8Array): number {
  let count = 0;
  let at = 0;
  while (at < text.length) {
    const code = text.charCodeAt(at);
    if (code === SPACE || code === COMMA) {
      at += 1;
      continue;
    }
    if (at + 1 === text.length || count === out.length) return -1;
    const card = cardOf(code, text.charCodeAt(at + 1));
    if (card < 0) return -1;
    out[count++] = card;
    at += 2;
  }
  return count;
}

/** The card of a name such as "As", or NO_CARD. */
export function readPlainName(name: unknown): number {
  if (typeof name !== "string" || name.length !== 2) return NO_CARD;
  const card = cardOf(name.charCodeAt(0), name.charCodeAt(1));
  return card < 0 ? NO_CARD : card;
}

function cardOf(rankCode: number, suitCode: number): number {
  return (rankCode | suitCode) < 128 ? RANK_PARTS[rankCode] + SUIT_PARTS[suitCode] : -1;
}

/** What each ASCII character, in either case, adds to a card's number. */
function partsByCode(letters: string, step: number): Int8Array {
  const parts = new Int8Array(128).fill(NO_PART);
  for (let place = 0; place < letters.length; place++) {
    parts[letters.toLowerCase().charCodeAt(place)] = step * place;
    parts[letters.toUpperCase().charCodeAt(place)] = step * place;
  }
  return parts;
}
