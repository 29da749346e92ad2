import assert from "node:assert/strict";
import { test } from "node:test";

import phe from "phe";
import { CardError, formatCards, load, loadOmaha, parseCards } from "pokerdat";

import { builtIn, fault, pythonAnswers, randomHands } from "./helpers.js";

const poker = await load(builtIn("standard"));
const holdem = await load();
const omaha = await loadOmaha(builtIn("omaha"));

test("random text and items get Python's scores and messages", async () => {
  const { hands } = pythonAnswers();
  for (const table of new Set(hands.map((hand) => hand.table))) {
    const scorer = await load(builtIn(table));
    for (const { cards, answer } of hands.filter((hand) => hand.table === table)) {
      if (typeof answer === "number") assert.equal(scorer.score(cards), answer);
      else assert.throws(() => scorer.score(cards), new CardError(answer));
    }
  }
});

test("random hands rank as in phe", () => {
  for (const size of [5, 6, 7]) {
    for (const hand of randomHands(30_000, size)) {
      const rank = phe.evaluateCardCodes(hand);
      assert.equal(poker.classicRank(poker.score(hand)), rank);
      assert.equal(holdem.classicRank(holdem.score(hand)), rank);
    }
  }
});

test("the five-card hands of the joker's deck fall into the published categories", async () => {
  const joker = await load(builtIn("joker"));
  const byScore = new Uint32Array(joker.topScore + 1);
  const hand = [0, 0, 0, 0, 0];
  function deal(place: number, below: number): void {
    for (hand[place] = 0; hand[place] < below; hand[place]++) {
      if (place === 4) byScore[joker.score(hand)]++;
      else deal(place + 1, hand[place]);
    }
  }
  deal(0, 53);
  const counts = joker.categories.map((name) =>
    byScore.reduce((sum, n, score) => (n && joker.category(score) === name ? sum + n : sum), 0),
  );
  assert.deepEqual(counts, [1302540, 1268088, 123552, 137280, 20532, 7804, 6552, 3120, 204, 13]);
});

test("Omaha scores as the best two of the hole with three of the board", () => {
  const subsets = (cards: number[], size: number): number[][] =>
    size === 0
      ? [[]]
      : cards.flatMap((card, i) => subsets(cards.slice(i + 1), size - 1).map((s) => [card, ...s]));
  const hands = randomHands(300, 11);
  for (const holeSize of [4, 5, 6]) {
    for (const boardSize of [3, 4, 5]) {
      const holes = hands.map((hand) => hand.slice(0, holeSize));
      const boards = hands.map((hand) => hand.slice(-boardSize));
      const best = Uint16Array.from(holes, (hole, row) => {
        const threes = subsets(boards[row], 3);
        const fives = subsets(hole, 2).flatMap((two) => threes.map((three) => [...two, ...three]));
        return Math.max(...fives.map((five) => poker.score(five)));
      });
      assert.deepEqual(omaha.scoreMany(holes.flat(), holeSize, boards.flat(), boardSize), best);
    }
  }
});

test("nothing passes for a card's number, in any call", () => {
  const numbers = [1.5, NaN, Infinity, -1, 52, 64 + 3, 256 + 3, 2 ** 32 + 3, -253];
  const others = ["3", "", true, false, null, undefined, 3n, [3], { valueOf: () => 3 }, Symbol()];
  for (const item of [...numbers, ...others] as number[]) {
    const hand = [51, 47, 43, item];
    for (const scorer of [poker, holdem]) {
      assert.throws(() => scorer.score([...hand, 4, 5, 6]), fault(CardError, "unknown card"));
    }
    assert.throws(() => poker.score(hand), fault(CardError, "unknown card"));
    assert.throws(() => poker.scoreMany([4, 5, 6, 7, ...hand], 4), fault(CardError, "row 1: "));
    assert.throws(() => omaha.score(hand, [4, 5, 6]), fault(CardError, "unknown card"));
    assert.throws(() => omaha.score([4, 5, 6, 7], hand), fault(CardError, "unknown card"));
    assert.throws(() => omaha.scoreMany(hand, 4, [4, 5, 6], 3), fault(CardError, "row 0: "));
  }
  for (const wide of [Int8Array.of(-1), Uint16Array.of(259), Float64Array.of(3.5)]) {
    assert.throws(() => poker.score(wide), fault(CardError, "unknown card"));
    assert.throws(() => poker.scoreMany(wide, 1), fault(CardError, "row 0: unknown card"));
  }
  const withHole = [51, 47, 43];
  withHole[4] = 39;
  assert.throws(() => poker.score(withHole), fault(CardError, "unknown card undefined"));
  assert.throws(() => poker.scoreMany(withHole, 5), fault(CardError, "unknown card undefined"));
  assert.throws(() => omaha.score(withHole, [0, 1, 2]), fault(CardError, "unknown card undefined"));
});

test("a repeated card is found in every layout, whatever its carry makes", async () => {
  const others = await Promise.all(
    ["two-jokers", "standard-nine"].map((name) => load(builtIn(name))),
  );
  const machine = await load(builtIn("three-card"), { layout: "machine" });
  const repeated = fault(CardError, "repeated card");
  for (const scorer of [poker, holdem, machine, ...others]) {
    const size = Math.max(...scorer.sizes);
    for (const card of scorer.deck) {
      // The next ranks of its suit take up the carry, and pass it on.
      const run = Array.from({ length: size }, (_, step) => (card + 4 * step) % 52);
      for (const copies of [2, 3, size]) {
        const hand = [...new Array<number>(copies).fill(card), ...run.slice(1)].slice(0, size);
        assert.throws(() => scorer.score(hand), repeated);
        assert.throws(() => scorer.scoreMany(hand, size), repeated);
      }
    }
  }
  for (const card of omaha.deck.slice(6)) {
    assert.throws(() => omaha.score([0, 1, 2, card], [3, 4, card]), repeated);
  }
});

test("a scorer works behind a proxy, as in Vue's state", () => {
  const proxied = new Proxy(poker, {});
  assert.equal(proxied.describe(proxied.score("7c 7d")), "pair, sevens");
});

test("a hand may be any sequence, but nothing else", () => {
  for (const hand of [new Set([20, 21]), Int32Array.of(20, 21), ["7c", 21].values(), ["7c7d"]]) {
    assert.equal(poker.score(hand), 3865);
  }
  for (const given of [undefined, null, 20, { length: 1, 0: 20 }, new Map(), Buffer.from("23")]) {
    assert.throws(() => poker.score(given as never), fault(CardError, "cards must be text or"));
  }
  function* endless(): Generator<number> {
    for (;;) yield 0;
  }
  assert.throws(() => poker.score(endless()), fault(CardError, "repeated card 2c (0)"));
});

test("a batch has whole rows, and names the first that is illegal", () => {
  const view = Uint8Array.of(99, 20, 21, 5, 5, 6, 6).subarray(1);
  assert.deepEqual(poker.scoreMany(view.subarray(0, 2), 2), Uint16Array.of(3865));
  assert.deepEqual(poker.scoreMany([], 7), new Uint16Array());
  assert.throws(() => poker.scoreMany(view, 2), fault(CardError, "row 1: repeated card 3d (5)"));
  assert.throws(() => poker.scoreMany(view, 4), fault(CardError, "6 cards do not make whole rows"));
  assert.throws(() => holdem.scoreMany(view, 2), fault(CardError, "5, 6 or 7 cards, not 2"));
  assert.throws(() => poker.scoreMany(view, "2" as never), fault(TypeError, "must be an integer"));
  for (const given of ["AsKd", [[20, 21]], new ArrayBuffer(2), undefined]) {
    assert.throws(() => poker.scoreMany(given as never, 2), fault(CardError, "a flat array"));
  }
  assert.throws(() => omaha.scoreMany([0, 1, 2, 3], 4, [], 3), fault(CardError, "but 0 boards"));
});

test("a long batch keeps its rows' numbers", () => {
  const hands = randomHands(30_001, 7);
  const cards = Uint8Array.from(hands.flat());
  assert.deepEqual(
    holdem.scoreMany(cards, 7),
    Uint16Array.from(hands, (hand) => poker.score(hand)),
  );
  cards[7 * 29_000] = 99;
  assert.throws(() => holdem.scoreMany(cards, 7), fault(CardError, "row 29000: unknown card 99"));
});

test("only a score has words", () => {
  assert.throws(() => poker.describe(2 ** 32 + 1), RangeError);
  for (const given of [1.5, NaN, "1", "length", true, undefined]) {
    assert.throws(() => poker.describe(given as never), fault(TypeError, "must be an integer"));
  }
  assert.throws(() => poker.classicRank(1), fault(RangeError, "has no classic rank"));
});

test("cards are read and written without a table", () => {
  assert.deepEqual(parseCards("[AS, 10♥]"), [51, 34]);
  assert.deepEqual(parseCards("X Jk", { jokers: 2 }), [52, 53]);
  assert.equal(formatCards([51, 34, 53], ","), "As,Th,Xx");
  assert.deepEqual(["as kd", "10♥"].map(parseCards).map(formatCards), ["As Kd", "Th"]);
  assert.throws(() => parseCards("X", { jokers: 3 }), fault(RangeError, "0, 1 or 2"));
});

/* eslint-disable @typescript-eslint/unbound-method -- each is called on its owner */
test("no argument is dropped", () => {
  const slips: [object, (...given: never[]) => unknown, unknown[]][] = [
    [poker, poker.score, ["As Ks", "Qs Js Ts"]],
    [poker, poker.score, [[51, 47, 43, 39, 35, 0, 1], [2]]],
    [poker, poker.scoreMany, [[51, 47], 2, [43, 39, 35], 3]],
    [omaha, omaha.score, ["As Ks 2c 2d", "Qs Js 3c", "Ts"]],
    [omaha, omaha.score, ["As Ks 2c 2d Qs Js Ts"]],
    [omaha, omaha.scoreMany, [[51, 47, 0, 1], 4, [43, 39, 35], 3, [2]]],
    [{}, parseCards, ["As Ks", "Qs"]],
    [{}, parseCards, ["As X", { joker: 1 }]],
    [{}, formatCards, [[51, 47], 0]],
  ];
  for (const [owner, call, given] of slips) {
    assert.throws(() => Reflect.apply(call, owner, given), TypeError);
  }
});

test("options that are refused leave no promise unhandled, and no table unpinned", async () => {
  const failing = Promise.reject(new Error("no such file"));
  await assert.rejects(load(failing, { layout: 1 as never }), TypeError);
  const unawaited = Promise.resolve({ digest: "0" });
  await assert.rejects(load(builtIn("three-card"), unawaited as never), TypeError);
});
