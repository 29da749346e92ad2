/** The cases that every reader must pass. docs/reference/format.md describes them. */

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import {
  CardError,
  TableError,
  load,
  loadHandTable,
  loadMachine,
  loadOmaha,
  openTable,
} from "pokerdat";
import type { Evaluator, Layout, Omaha } from "pokerdat";

import { ROOT, fault } from "./helpers.js";

interface Hand {
  cards: number[];
  text: string;
  board: number[];
  board_text: string;
  score: number;
  category: string;
  description: string;
  points?: number;
  values: number[];
}

interface Vectors {
  kind: string;
  name: string;
  version: number;
  digest: string;
  layouts: Record<string, number[]>;
  deck: number[];
  top_score: number;
  categories: string[];
  non_scores: number[];
  scale: number;
  pieces: string[];
  parts: number[][];
  sections: { name: string; type: string; shape: number[]; sha256: string }[];
  hands: Hand[];
  illegal: (Partial<Hand> & { cause: string })[];
}

interface Damaged {
  file: string;
  kind: string;
  layout: Layout | null;
  digest: string | null;
  cause: string;
}

const read = (file: string) => readFileSync(new URL(`build/conformance/${file}`, ROOT));
const cases = JSON.parse(read("cases.json").toString()) as {
  tables: { file: string; vectors: string }[];
  damaged: Damaged[];
};
const tables = cases.tables.map(({ file, vectors }) => ({
  file,
  vectors: JSON.parse(read(vectors).toString()) as Vectors,
}));

function checkScale(scorer: Evaluator | Omaha, vectors: Vectors): void {
  const { name, tableVersion, digest } = scorer.info;
  assert.deepEqual([name, tableVersion, digest], [vectors.name, vectors.version, vectors.digest]);
  assert.deepEqual(scorer.deck, vectors.deck);
  assert.equal(scorer.topScore, vectors.top_score);
  assert.deepEqual(scorer.categories, vectors.categories);
  for (const hand of vectors.hands) {
    assert.equal(scorer.category(hand.score), hand.category);
    assert.equal(scorer.describe(hand.score), hand.description);
    if (hand.points !== undefined)
      assert.deepEqual(scorer.points([hand.score, 0]), [hand.points, 0]);
  }
  for (const number of vectors.non_scores) {
    assert.throws(() => scorer.describe(number), fault(RangeError, "is not a score"));
    assert.throws(() => scorer.category(number), fault(RangeError, "is not a score"));
  }
}

async function checkEvaluator(bytes: Buffer, vectors: Vectors): Promise<void> {
  for (const [layout, sizes] of Object.entries(vectors.layouts)) {
    const poker = await load(bytes, { layout: layout as Layout, digest: vectors.digest });
    assert.deepEqual(poker.sizes, sizes);
    for (const size of sizes) {
      const hands = vectors.hands.filter((hand) => hand.cards.length === size);
      assert.ok(hands.length > 0);
      for (const { cards, text, score } of hands) {
        for (const form of [cards, text, Uint8Array.from(cards)]) {
          assert.equal(poker.score(form), score, `${text} in ${layout}`);
        }
      }
      const batch = Uint8Array.from(hands.flatMap((hand) => hand.cards));
      const scores = Uint16Array.from(hands, (hand) => hand.score);
      assert.deepEqual(poker.scoreMany(batch, size), scores);
    }
  }

  const poker = await load(bytes);
  assert.equal(poker.info.layout, Object.keys(vectors.layouts)[0]);
  checkScale(poker, vectors);
  for (const { cards, text = "", cause } of vectors.illegal) {
    assert.throws(() => poker.score(cards ?? text), fault(CardError, cause));
    if (cards) assert.throws(() => poker.scoreMany(cards, cards.length), fault(CardError, cause));
  }
}

async function checkOmaha(bytes: Buffer, vectors: Vectors): Promise<void> {
  const omaha = await loadOmaha(bytes, { digest: vectors.digest });
  const asBatch = (hole: number[], board: number[]) =>
    omaha.scoreMany(hole, hole.length, board, board.length);
  checkScale(omaha, vectors);
  for (const hand of vectors.hands) {
    assert.equal(omaha.score(hand.cards, hand.board), hand.score);
    assert.equal(omaha.score(hand.text, hand.board_text), hand.score);
    assert.deepEqual(asBatch(hand.cards, hand.board), Uint16Array.of(hand.score));
  }
  for (const { cards, text = "", board, board_text = "", cause } of vectors.illegal) {
    assert.throws(() => omaha.score(cards ?? text, board ?? board_text), fault(CardError, cause));
    if (cards && board) assert.throws(() => asBatch(cards, board), fault(CardError, cause));
  }
}

async function checkMachine(bytes: Buffer, vectors: Vectors): Promise<void> {
  const machine = await loadMachine(bytes, { digest: vectors.digest });
  assert.deepEqual(machine.pieces, vectors.pieces);
  const scores = Int32Array.from(vectors.hands, (hand) => hand.score);
  for (const form of ["cards", "text"] as const) {
    assert.deepEqual(
      Int32Array.from(vectors.hands, (hand) => machine.score(hand[form])),
      scores,
    );
  }
  const padded = vectors.hands.flatMap(({ cards }) => [
    ...cards,
    ...Array<number>(40 - cards.length).fill(255),
  ]);
  assert.deepEqual(machine.scoreMany(padded, 40), scores);
  const counts = vectors.hands.flatMap(({ cards }) =>
    machine.pieces.map((_, kind) => cards.filter((piece) => piece === kind).length),
  );
  if (vectors.parts.length === 1) assert.deepEqual(machine.scoreCounts(counts), scores);
  else assert.throws(() => machine.scoreCounts(counts), fault(RangeError, "parts of a hand"));
  for (const { cards, text = "", cause } of vectors.illegal) {
    assert.throws(() => machine.score(cards ?? text), fault(CardError, cause));
    if (cards?.length)
      assert.throws(() => machine.scoreMany(cards, cards.length), fault(CardError, cause));
  }
}

async function checkValues(bytes: Buffer, vectors: Vectors): Promise<void> {
  const table = await loadHandTable(bytes, { digest: vectors.digest });
  for (const { cards, text, values } of vectors.hands) {
    // JSON.parse has rounded the widest integers, just as Number does.
    assert.deepEqual(table.stored(text).map(Number), values);
    if (!values.every(Number.isSafeInteger)) assert.throws(() => table.lookup(cards), RangeError);
    else
      assert.deepEqual(
        table.lookup(cards),
        values.map((value) => value / vectors.scale),
      );
  }
  for (const { cards, text = "", cause } of vectors.illegal) {
    assert.throws(() => table.lookup(cards ?? text), fault(CardError, cause));
  }
}

async function checkArrays(bytes: Buffer, vectors: Vectors): Promise<void> {
  const table = await openTable(bytes, { digest: vectors.digest });
  assert.deepEqual(
    table.sections,
    vectors.sections.map(({ name }) => name),
  );
  for (const { name, shape, sha256 } of vectors.sections) {
    const section = table.section(name);
    assert.deepEqual(
      [section.shape, createHash("sha256").update(section).digest("hex")],
      [shape, sha256],
    );
  }
  assert.deepEqual(table.section("special"), Float64Array.of(NaN, -Infinity, -0, 5e-324, 0.1));
  assert.deepEqual(Array.from(table.section("i8") as BigInt64Array, Number), [
    ...table.section("f4"),
  ]);
  assert.throws(() => table.section("ev"), fault(TableError, "it has no section 'ev'"));
}

const CHECKS: Record<string, (bytes: Buffer, vectors: Vectors) => Promise<void>> = {
  evaluator: checkEvaluator,
  omaha: checkOmaha,
  machine: checkMachine,
  "hand-values": checkValues,
  arrays: checkArrays,
};

for (const { file, vectors } of tables) {
  test(`the vectors of ${file}`, () => CHECKS[vectors.kind](read(file), vectors));
}

test("the vectors cover every layout", () => {
  const evaluators = tables.filter(({ vectors }) => vectors.kind === "evaluator");
  const layouts = new Set(evaluators.flatMap(({ vectors }) => Object.keys(vectors.layouts)));
  assert.deepEqual([...layouts].sort(), ["hash", "machine", "multiset", "prime", "sorted"]);
});

test("every damaged file is refused, as bytes and as a response", async () => {
  assert.ok(cases.damaged.length > 50);
  for (const { file, kind, layout, digest, cause } of cases.damaged) {
    const pin = { digest: digest ?? undefined };
    const openers: Record<string, (source: Buffer | Response) => Promise<unknown>> = {
      evaluator: (source) => load(source, { ...pin, layout: layout ?? undefined }),
      omaha: (source) => loadOmaha(source, pin),
      machine: (source) => loadMachine(source, pin),
      "hand-values": (source) => loadHandTable(source, pin),
    };
    for (const source of [read(file), new Response(read(file))]) {
      await assert.rejects(openers[kind](source), fault(TableError, cause), file);
    }
  }
});
