/** `make test-js` copies the tests to runtime/js/build, beside the installed package. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import type { Equity, EquityOptions } from "pokerdat";

export const PROJECT = new URL("../", import.meta.url);
export const ROOT = new URL("../../../", PROJECT);

/** What tests/conformance/javascript.py writes. */
interface PythonAnswers {
  version: string;
  hands: { table: string; cards: string | (string | number)[]; answer: number | string }[];
  best: { table: string; parts: number[][]; best: number[]; standsFor: number[][] | null }[];
  spots: {
    tables: string[];
    hands: string[][];
    options: EquityOptions;
    odds: Equity;
    winners: number[] | null;
  }[];
}

export function pythonAnswers(): PythonAnswers {
  return JSON.parse(readFileSync(new URL("python.json", PROJECT), "utf8")) as PythonAnswers;
}

export function builtIn(name: string): Buffer<ArrayBuffer> {
  const file = name === "standard" ? "poker.dat" : `poker-${name}.dat`;
  return readFileSync(new URL(`runtime/pokerdat/data/${file}`, ROOT));
}

/** For `assert.throws` and `assert.rejects`. */
export function fault(kind: new () => Error, cause: string): (error: unknown) => true {
  return (error) => {
    assert.ok(error instanceof kind, `${String(error)} is no ${kind.name}`);
    assert.ok(error.message.includes(cause), `"${error.message}" lacks "${cause}"`);
    return true;
  };
}

/** The same hands each time. */
export function randomHands(count: number, size: number): number[][] {
  let state = 1;
  return Array.from({ length: count }, () => {
    const hand: number[] = [];
    while (hand.length < size) {
      state = (state * 48271) % 0x7fffffff;
      // As a small integer: after that product an engine would store it as a float.
      const card = (state % 52) | 0;
      if (!hand.includes(card)) hand.push(card);
    }
    return hand;
  });
}
