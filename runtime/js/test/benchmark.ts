/**
 * Time seven-card hands beside phe, which checks nothing. Print a table.
 *
 * Each row has a process of its own, since an engine compiles a function for what it has been given.
 */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";

import phe from "phe";
import evaluateSeven from "phe/lib/evaluator7.js";
import { type Cards, type Evaluator, formatCards, load } from "pokerdat";

import { randomHands } from "./helpers.js";

const HANDS = 50_000;
const ROUNDS = 40;

const FORMS = {
  numbers: "`score([51, 47, …])`",
  spread: "`score([...typedArray])`",
  typed: "`score(Uint8Array)`",
  text: '`score("As Ks …")`',
  names: '`score(["As", "Ks", …])`',
  batch: "`scoreMany`",
};
type Form = keyof typeof FORMS;
type Work = () => Uint16Array;

/** Ours, and then each way that phe has to score the same form. */
function rivals(poker: Evaluator, form: Form): Work[] {
  const dealt = randomHands(HANDS, 7);
  const typed = dealt.map((hand) => Uint8Array.from(hand));
  const hands =
    { spread: typed.map((hand) => [...hand]), typed: typed as unknown as number[][] }[
      form as string
    ] ?? dealt;
  const texts = hands.map((hand) => formatCards(hand));
  const names = texts.map((text) => text.split(" "));
  const flat = Uint8Array.from(dealt.flat());
  const out = new Uint16Array(HANDS);

  // Each loop is written out, so that an engine compiles each for its own call.
  const given: Cards[] = { text: texts, names }[form as string] ?? hands;
  const ours = () => {
    for (let i = 0; i < HANDS; i++) out[i] = poker.score(given[i]);
    return out;
  };
  const onArrays = () => {
    for (let i = 0; i < HANDS; i++) out[i] = phe.evaluateCardCodes(hands[i]);
    return out;
  };
  // phe's private function of seven arguments, which spares it an `apply`.
  const onArguments = () => {
    for (let i = 0; i < HANDS; i++) {
      const hand = hands[i];
      out[i] = evaluateSeven(hand[0], hand[1], hand[2], hand[3], hand[4], hand[5], hand[6]);
    }
    return out;
  };
  const onTexts = () => {
    for (let i = 0; i < HANDS; i++) out[i] = phe.evaluateBoard(texts[i]);
    return out;
  };
  const onNames = () => {
    for (let i = 0; i < HANDS; i++) out[i] = phe.evaluateCardsFast(names[i]);
    return out;
  };
  return {
    numbers: [ours, onArrays, onArguments],
    spread: [ours, onArrays, onArguments],
    typed: [ours, onArrays, onArguments],
    text: [ours, onTexts],
    names: [ours, onNames],
    batch: [() => poker.scoreMany(flat, 7), onArrays, onArguments],
  }[form];
}

/** The least time for a hand in nanoseconds, of rounds taken in turns: ours, and phe's best. */
async function race(form: Form): Promise<number[]> {
  const poker = await load();
  const works = rivals(poker, form);
  const ranks = works[0]().map((score) => poker.classicRank(score));
  for (const work of works.slice(1)) assert.deepEqual(work(), ranks);

  const least = works.map(() => Infinity);
  for (let round = 0; round < ROUNDS; round++) {
    works.forEach((work, place) => {
      const start = performance.now();
      work();
      least[place] = Math.min(least[place], performance.now() - start);
    });
  }
  return [least[0], Math.min(...least.slice(1))].map((time) => (time * 1e6) / HANDS);
}

async function printOdds(): Promise<void> {
  const poker = await load();
  console.log("\n| Equity | Time |\n|---|---|");
  for (const hands of [
    ["AhKh", "QsQd"],
    ["AhKh", "random"],
    ["AhKh", "random", "random"],
  ]) {
    let least = Infinity;
    let isExact = true;
    for (let round = 0; round < 5; round++) {
      const start = performance.now();
      isExact = poker.equity(hands).exact;
      least = Math.min(least, performance.now() - start);
    }
    const method = isExact ? "exact" : "a million trials";
    console.log(`| ${hands.join(" / ")} before the flop, ${method} | ${least.toPrecision(3)} ms |`);
  }
}

async function report(): Promise<void> {
  console.log("| Seven cards | pokerdat, checked | `phe` | Ratio |\n|---|---|---|---|");
  for (const [form, call] of Object.entries(FORMS)) {
    const printed = execFileSync(process.execPath, [process.argv[1], form]);
    const [ours, theirs] = JSON.parse(printed.toString()) as number[];
    const times = `${ours.toFixed(1)} ns | ${theirs.toFixed(1)} ns`;
    console.log(`| ${call} | ${times} | ${(theirs / ours).toFixed(1)}× |`);
  }
  await printOdds();
  const { buildExample } = await import("./bundle.js");
  const kilobytes = ((await buildExample()) / 1000).toFixed(0);
  console.log(`\nThe example page downloads ${kilobytes} KB with gzip, code and table together.`);
}

if (process.argv.length > 2) console.log(JSON.stringify(await race(process.argv[2] as Form)));
else await report();
