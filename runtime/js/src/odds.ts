/** Showdowns and equities: write a `pokerdat_spot`, and read the answer. */

import type { Cards } from "./cards.js";
import { type Core, INFO } from "./core.js";
import type { Deck } from "./deck.js";
import { CardError, checkOptions, shown, wholeNumber } from "./errors.js";

export interface EquityOptions {
  /** The shared cards so far. */
  board?: Cards | undefined;
  /** Cards that are out of play. */
  dead?: Cards | undefined;
  /** How many shared cards there will be. By default it is 5 in hold'em, short deck and Omaha. */
  boardSize?: number | undefined;
  /** True or false forces an exact or a sampled answer. */
  exact?: boolean | undefined;
  /** Sample this many deals. A sample has a million by default. */
  trials?: number | undefined;
  /** Fixes a sampled result. */
  seed?: number | null | undefined;
}

/** Each array has an item for each player. */
export interface Equity {
  /** The mean share of the pot. */
  equity: number[];
  /** How often the player takes the whole pot. */
  win: number[];
  /** How often the player takes a part. */
  tie: number[];
  /** The standard error of `equity`; 0 if it is exact. */
  stderr: number[];
  exact: boolean;
  /** How many were counted or sampled. */
  deals: number;
  /** The seed that repeats a sampled result, in Python too; null if it is exact. */
  seed: number | null;
}

const SPOT = { counts: 12, boardSize: 28, method: 32, trials: 40, seed: 48, bytes: 56 };
const ODDS = { arrayBytes: 80, deals: 320, isExact: 328 };
const METHODS = { exactIfQuick: 0, exact: 1, sampled: 2 };
const UNKNOWN = 255;
const NO_BOARD = -1;
const MOST_CARDS = 54;
const ANY_HAND = /^\s*(?:random|any|\*)\s*$/i;
const RANGE = /^\s*[2-9TJQKA]{2}[so]?(?:[-+,:]|\s*$)|%/i;
const OPTION_TYPES = {
  board: "any",
  dead: "any",
  boardSize: "number",
  exact: "boolean",
  trials: "number",
  seed: "any",
};

/** @internal */
export function winners(core: Core, deck: Deck, hands: readonly Cards[], board: Cards): number[] {
  const seen: number[] = [];
  const shared = labelled("the board", () => deck.read(board, seen));
  writeSpot(
    core,
    readHands(hands, (hand) => deck.read(hand, seen)),
    shared,
    [],
  );
  const { calls, handle, input, output, error } = core;
  return core.results(core.check(calls.pokerdat_winners(handle, input, output, error)));
}

/** @internal */
export function equity(
  core: Core,
  deck: Deck,
  hands: readonly Cards[],
  options: EquityOptions,
): Equity {
  checkOptions(options, OPTION_TYPES);
  const { exact, boardSize, trials } = options;
  const seed = options.seed ?? Math.floor(Math.random() * 2 ** 48);
  if (wholeNumber(boardSize ?? 0, "boardSize") < 0) throw new RangeError("boardSize is negative");
  const seen: number[] = [];
  const board = labelled("the board", () => deck.read(options.board ?? [], seen));
  const dead = labelled("the dead cards", () => deck.read(options.dead ?? [], seen));
  const seats = readHands(hands, (hand) => readSeat(deck, hand, seen));
  const usualSize = core.textField(INFO.kind) === "omaha" ? 4 : 2;
  const size = seats.find((seat) => seat !== null)?.length ?? usualSize;
  writeSpot(
    core,
    seats.map((seat) => seat ?? unknownCards(size)),
    board,
    dead,
  );

  const { calls, handle, input, output, error, view } = core;
  const forced = exact ? METHODS.exact : METHODS.sampled;
  view.setInt32(input + SPOT.boardSize, boardSize === 0 ? NO_BOARD : (boardSize ?? 0), true);
  view.setInt32(input + SPOT.method, exact === undefined ? METHODS.exactIfQuick : forced, true);
  if (trials === 0) throw new RangeError("trials must be at least 1");
  view.setBigInt64(input + SPOT.trials, BigInt(wholeNumber(trials ?? 0, "trials", 2 ** 53)), true);
  view.setBigInt64(input + SPOT.seed, BigInt(wholeNumber(seed, "seed", 2 ** 53)), true);
  const code = calls.pokerdat_equity(handle, input, output, error);
  const { buffer } = core.refresh();
  core.check(code);

  const [shares, win, tie, stderr] = [0, 1, 2, 3].map((place) =>
    Array.from(new Float64Array(buffer, output + place * ODDS.arrayBytes, seats.length)),
  );
  const isExact = core.u32(output + ODDS.isExact) !== 0;
  const deals = Number(core.u64(output + ODDS.deals));
  return { equity: shares, win, tie, stderr, exact: isExact, deals, seed: isExact ? null : seed };
}

function labelled<Result>(place: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw error instanceof CardError ? new CardError(`${place}: ${error.message}`) : error;
  }
}

function readHands<Seat>(hands: unknown, read: (hand: Cards) => Seat): Seat[] {
  if (!Array.isArray(hands)) {
    throw new TypeError('hands must be an array with one for each player: ["AhKh", "QsQd"]');
  }
  if (hands.length > MOST_CARDS) throw new RangeError(`${hands.length} players are too many`);
  return Array.from(hands, (hand: Cards, seat) => labelled(`hands[${seat}]`, () => read(hand)));
}

/** Null for any hand at all, which has the size of the others. */
function readSeat(deck: Deck, hand: Cards, seen: number[]): number[] | null {
  if (typeof hand === "string") {
    if (ANY_HAND.test(hand)) return null;
    if (RANGE.test(hand)) throw new CardError(`${shown(hand)} is a range, which only Python takes`);
    const parts = hand.split("*");
    return [...deck.read(parts.join(" "), seen), ...unknownCards(parts.length - 1)];
  }
  if (!Array.isArray(hand)) return deck.read(hand, seen);
  const known = Array.from(hand as (string | number)[]).filter((card) => card !== "*");
  return [...deck.read(known, seen), ...unknownCards(hand.length - known.length)];
}

function unknownCards(count: number): number[] {
  if (count > MOST_CARDS) throw new CardError(`${count} unknown cards are more than a deck has`);
  return Array<number>(count).fill(UNKNOWN);
}

/** The struct, and after it the cards that it points to. */
function writeSpot(core: Core, hands: number[][], board: number[], dead: number[]): void {
  const { bytes, view, input } = core;
  const size = hands.at(0)?.length ?? 0;
  const other = hands.findIndex((hand) => hand.length !== size);
  if (other >= 0) {
    const sizes = `hands[0] has ${size} and hands[${other}] has ${hands[other].length}`;
    throw new CardError(`all hands must have the same number of cards, but ${sizes}`);
  }
  let address = input + SPOT.bytes;
  bytes.fill(0, input, address);
  [hands.flat(), board, dead].forEach((cards, place) => {
    view.setUint32(input + 4 * place, address, true);
    bytes.set(cards, address);
    address += cards.length;
  });
  [hands.length, size, board.length, dead.length].forEach((count, place) => {
    view.setInt32(input + SPOT.counts + 4 * place, count, true);
  });
}
