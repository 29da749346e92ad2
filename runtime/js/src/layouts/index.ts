/** The ways in which an evaluator's table is laid out. docs/format.md specifies them. */

import type { Table } from "../container.js";
import { Facts } from "../facts.js";
import { hashReaders } from "./hash.js";
import { machineReaders } from "./machine.js";
import { multisetReaders } from "./multiset.js";
import { primeReaders } from "./prime.js";
import type { Reader } from "./reader.js";
import { sortedReaders } from "./sorted.js";

/** A way in which a table finds a hand's score. All give the same scores. */
export type Layout = "hash" | "machine" | "prime" | "multiset" | "sorted";

/** Each gives a reader for each of the facts' sizes. The first that a table has is its default. */
const READERS: Record<Layout, (facts: Facts) => Reader[]> = {
  hash: hashReaders,
  machine: machineReaders,
  prime: primeReaders,
  multiset: multisetReaders,
  sorted: sortedReaders,
};

export const LAYOUTS = Object.keys(READERS) as Layout[];

export function openLayout(table: Table, wanted?: Layout): { facts: Facts; readers: Reader[] } {
  const present = LAYOUTS.filter((name) => table.description.facts.has(`${name}.sizes`));
  if (present.length === 0) throw table.fault("it is malformed: it has no known layout");
  const layout = wanted ?? present[0];
  if (!present.includes(layout)) {
    throw table.fault(`it has no ${layout} layout`, `Choose from ${present.join(", ")}`);
  }
  const facts = new Facts(table, layout);
  return { facts, readers: READERS[layout](facts) };
}
