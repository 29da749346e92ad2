import assert from "node:assert/strict";
import { test } from "node:test";

import { CardError, type Evaluator, type Omaha, load, loadOmaha } from "pokerdat";

import { fault, pythonAnswers } from "./helpers.js";

const poker = await load();
const opened = new Map<string, Evaluator | Omaha>();

async function scorerOf(rules: string): Promise<Evaluator | Omaha> {
  const scorer =
    opened.get(rules) ??
    (await (rules.startsWith("omaha") ? loadOmaha({ rules }) : load({ rules })));
  opened.set(rules, scorer);
  return scorer;
}

test("the cards that play, and what wild ones stand for, are Python's", async () => {
  for (const { table, parts, best, standsFor } of pythonAnswers().best) {
    const scorer = await scorerOf(table);
    const place = `${table}: ${JSON.stringify(parts)}`;
    assert.deepEqual(scorer.bestHand(parts[0], parts[1]), best, place);
    if ("standsFor" in scorer) assert.deepEqual([...scorer.standsFor(parts[0])], standsFor, place);
  }
});

test("winners and equities are Python's, and so is each seed's sample", async () => {
  for (const { tables, hands, options, odds, winners } of pythonAnswers().spots) {
    for (const table of tables) {
      const scorer = await scorerOf(table);
      const boardSize = table === "standard-nine" ? 5 : undefined;
      const found = scorer.equity(hands, { ...options, boardSize });
      const place = `${table}: ${JSON.stringify([hands, options])}`;
      assert.deepEqual(
        [found.exact, found.deals, found.seed],
        [odds.exact, odds.deals, odds.seed],
        place,
      );
      for (const field of ["equity", "win", "tie", "stderr"] as const) {
        assert.ok(
          found[field].every((share, seat) => Math.abs(share - odds[field][seat]) < 1e-9),
          place,
        );
      }
      if (winners) assert.deepEqual(scorer.winners(hands, options.board), winners, place);
    }
  }
});

test("exact equities are the published ones", async () => {
  const omaha = await loadOmaha();
  for (const [scorer, hands, deals, first] of [
    [poker, ["AhKh", "QsQd"], 1_712_304, "0.46214457"],
    [poker, ["AdAh", "QsQd", "6c5c"], 1_370_754, "0.60223959"],
    [poker, ["AhKh", "random"], 2_097_572_400, "0.67044632"],
    [omaha, ["AsAhKsKh", "JdTd9c8c"], 1_086_008, "0.61481315"],
  ] as const) {
    const odds = scorer.equity(hands);
    assert.deepEqual([odds.exact, odds.deals, odds.equity[0].toFixed(8)], [true, deals, first]);
  }
});

test("a long count is sampled, and its seed repeats it", () => {
  const hands = ["**", "* *", "random"];
  const odds = poker.equity(hands);
  assert.deepEqual([odds.exact, odds.deals], [false, 1_000_000]);
  assert.ok(Math.abs(odds.equity[0] - 1 / 3) < 6 * odds.stderr[0] && odds.stderr[0] < 0.0005);
  assert.deepEqual(poker.equity(hands, { seed: odds.seed }), odds);
  assert.throws(() => poker.equity(hands, { exact: true }), fault(RangeError, "past the limit"));
});

test("a spot that cannot be dealt is refused", () => {
  const pair = ["AhKh", "QsQd"];
  for (const [call, type, cause] of [
    [() => poker.equity(["AhKh", "AhQd"]), CardError, "hands[1]: repeated card Ah"],
    [() => poker.equity(pair, { dead: "Qs" }), CardError, "hands[1]: repeated card Qs"],
    [() => poker.equity(["AhKh", "Qs"]), CardError, "same number of cards"],
    [() => poker.equity(["AhKh", "QQ+"]), CardError, "'QQ+' is a range"],
    [() => poker.equity(["AhKh2c3c", "QsQd4c5c"]), CardError, "open an Omaha table"],
    [() => poker.equity(["AhKh2c3c", "QsQd4c5c"], { board: "7h8h9d" }), CardError, "Omaha table"],
    [() => poker.equity(pair, { board: "2c3c4c5c6c7c" }), CardError, "at most 5 cards"],
    [() => poker.equity(["**", "**"], { dead: Array(44).keys() }), CardError, "only 8 are left"],
    [() => poker.equity(["AhKh"]), RangeError, "2 to 10 players"],
    [() => poker.equity(pair, { trials: 0 }), RangeError, "at least 1"],
    [() => poker.equity(pair, { trials: 9, exact: true }), RangeError, "no trials"],
    [() => poker.equity(pair, "2c3c4c" as never), TypeError, "options must be an object"],
    [() => poker.equity(pair, { flop: "2c3c4c" } as never), TypeError, "unknown option 'flop'"],
    [() => poker.winners("AhKh QsQd" as never), TypeError, "an array"],
    [() => poker.winners(pair, "2c"), CardError, "5, 6 or 7 cards, not 3"],
    [() => poker.winners([], "2c3c4c"), CardError, "1 to 54 hands"],
  ] as const) {
    assert.throws(call, fault(type, cause));
  }
});

test("a game may have no board", async () => {
  const odds = (await scorerOf("standard")).equity(["As Ks *", "Qd Qh 2c"], { boardSize: 0 });
  assert.deepEqual([odds.deals, odds.equity[0]], [47, 6 / 47]);
});
