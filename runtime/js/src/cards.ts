/**
 * Cards as people type them. A card is 4 * rank + suit, from 0 (2c) to 51 (As).
 *
 * A deck's jokers are 52 and 53.
 */

import {
  CardError,
  checkOptions,
  shown,
  tooManyArguments,
  typeName,
  wholeNumber,
} from "./errors.js";

/** Text such as "As Kd", or a sequence of numbers or names. */
export type Cards = string | Iterable<number | string>;

const RANKS = "23456789TJQKA";
const SUITS = "cdhs";
export const FIRST_JOKER = 52;

const MAX_JOKERS = 2;
const SUIT_SIGNS = "cdhsCDHS♣♦♥♠♧♢♡♤";
// Beside punctuation: what Python counts as space, zero-width spaces, and the selectors that follow
// a suit sign in emoji.
const SEPARATORS =
  "\\ufe0e\\ufe0f\\s\\x1c-\\x1f\\x85\\u200b,;|/\\-\\[\\](){}'\"\\u2018\\u2019\\u201c\\u201d";
const CARD = `(10|[2-9TJQKAtjqka])([${SUIT_SIGNS}])`;
const JOKER = "[Xx]{1,2}|[Jj][Kk]|🃏";
const UNKNOWN = `[^${SEPARATORS}]+`;
const TOKENS = new RegExp(`${CARD}|${UNKNOWN}`, "gu");
const TOKENS_WITH_JOKERS = new RegExp(`${CARD}|(${JOKER})|${UNKNOWN}`, "gu");
const WHOLE_JOKER = new RegExp(`^(?:${JOKER})$`, "u");
const ANY_JOKER = -1;

type Token = [whole: string, rank?: string, suit?: string, joker?: string];

/**
 * Read distinct cards as their numbers.
 *
 * @param cards Text in any case, with 10 for T and signs for suits if you like; or a sequence of
 *   numbers or names.
 * @param options `jokers` is how many the deck has. One is written X, Xx, Jk or 🃏, and the second
 *   is card 53.
 * @throws {CardError} A card is unknown or repeated.
 * @throws {RangeError} `jokers` is not 0, 1 or 2.
 * @example
 * parseCards("As 10♥"); // [51, 34]
 */
export function parseCards(cards: Cards, options?: { jokers?: number }): number[];
/** As the callback of `map`. */
export function parseCards(cards: Cards, index: number, all: readonly unknown[]): number[];
export function parseCards(cards: Cards, ...rest: unknown[]): number[] {
  const [options = {}] = ownArguments(rest, "parseCards(cards), with the cards together");
  checkOptions(options, { jokers: "number" });
  const { jokers = 0 } = options as { jokers?: number };
  if (wholeNumber(jokers, "jokers") < 0 || jokers > MAX_JOKERS) {
    throw new RangeError(`jokers must be 0, 1 or 2, not ${jokers}`);
  }
  return readCards(cards, jokers);
}

/**
 * Read more cards of a deal, and add them to those that are `held`.
 *
 * @internal
 */
export function readCards(cards: Cards, jokers: number, held: number[] = []): number[] {
  const first = held.length;
  // The 55th card must repeat one, so even an endless iterator ends here.
  for (const read of typeof cards === "string"
    ? readText(cards, jokers)
    : readItems(cards, jokers)) {
    const card = read === ANY_JOKER ? freeJoker(held, jokers) : read;
    if (held.includes(card)) throw new CardError(`repeated card ${cardName(card)} (${card})`);
    held.push(card);
  }
  return held.slice(first);
}

/**
 * Write cards by name. Either joker is Xx.
 *
 * @param cards As for `parseCards`.
 * @param separator What stands between two.
 * @throws {CardError} A card is unknown or repeated.
 * @example
 * formatCards([51, 45]); // "As Kd"
 */
export function formatCards(cards: Cards, separator?: string): string;
/** As the callback of `map`. */
export function formatCards(cards: Cards, index: number, all: readonly unknown[]): string;
export function formatCards(cards: Cards, ...rest: unknown[]): string {
  const [separator = " "] = ownArguments(rest, "formatCards(cards), with the cards together");
  if (typeof separator !== "string") {
    throw new TypeError(`the separator must be text, not ${typeName(separator)}`);
  }
  return parseCards(cards, { jokers: MAX_JOKERS }).map(cardName).join(separator);
}

export function cardName(card: number): string {
  return card < FIRST_JOKER ? RANKS[card >> 2] + SUITS[card & 3] : "Xx";
}

/** Without the index and the array that `map` adds. */
function ownArguments(rest: unknown[], usage: string): unknown[] {
  if (rest.length === 2 && typeof rest[0] === "number" && Array.isArray(rest[1])) return [];
  if (rest.length > 1) throw tooManyArguments(usage);
  return rest;
}

function freeJoker(held: readonly number[], jokers: number): number {
  for (let card = FIRST_JOKER; card < FIRST_JOKER + jokers; card++) {
    if (!held.includes(card)) return card;
  }
  throw new CardError(`repeated joker: the deck has only ${jokers === 1 ? "one" : "two"}`);
}

function* readText(text: string, jokers: number): Generator<number> {
  for (const match of text.matchAll(jokers ? TOKENS_WITH_JOKERS : TOKENS)) {
    const [token, rank, suit, joker] = match as unknown as Token;
    if (rank && suit) {
      const letter = rank === "10" ? "T" : rank.toUpperCase();
      yield 4 * RANKS.indexOf(letter) + (SUIT_SIGNS.indexOf(suit) % 4);
    } else if (!joker) {
      throw unknownCard(token, text, jokers);
    } else if (jokers > 1 && ["XX", "xx", "xX"].includes(joker)) {
      throw new CardError(`${shown(joker)} could be one joker or two: write Xx, or Xx Xx`);
    } else {
      yield ANY_JOKER;
    }
  }
}

function unknownCard(token: string, text: string, jokers: number): CardError {
  const within = token === text ? "" : ` in ${shown(text)}`;
  let wayOut = "write a rank (2-9, T, J, Q, K, A) and then a suit (c, d, h, s)";
  if (jokers) wayOut += ", or X for a joker";
  else if (WHOLE_JOKER.test(token)) wayOut += "; this deck has no joker";
  return new CardError(`unknown card ${shown(token)}${within}: ${wayOut}`);
}

function* readItems(items: unknown, jokers: number): Generator<number> {
  const isIterable = typeof items === "object" && items !== null && Symbol.iterator in items;
  // A Buffer could mean text or numbers: that of "23" would pass for the aces 50 and 51.
  if (!isIterable || ["Buffer", "Map"].includes(typeName(items))) {
    const wanted = "cards must be text or a sequence of numbers or names";
    throw new CardError(`${wanted}, not ${typeName(items)}`);
  }
  for (const item of items as Iterable<unknown>) {
    if (typeof item !== "string") {
      yield readNumber(item, jokers);
      continue;
    }
    let isEmpty = true;
    for (const card of readText(item, jokers)) {
      isEmpty = false;
      yield card;
    }
    if (isEmpty) throw new CardError(`unknown card ${shown(item)}: the name is empty`);
  }
}

function readNumber(item: unknown, jokers: number): number {
  if (typeof item === "bigint") {
    throw new CardError(`unknown card ${item}n: give a number, not a bigint`);
  }
  if (typeof item !== "number" || !Number.isInteger(item)) {
    throw new CardError(`unknown card ${shown(item)}: not an integer or a name`);
  }
  const lastCard = FIRST_JOKER - 1 + jokers;
  if (item < 0 || item > lastCard) {
    throw new CardError(`unknown card ${item}: cards are numbered 0 to ${lastCard}`);
  }
  return Math.abs(item); // -0 is the card 0.
}
