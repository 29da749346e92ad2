/** Load checked, precomputed tables, and score hands with them. */

export { type Section, type Table, openTable } from "./arrays.js";
export type { Batch } from "./batch.js";
export { type Cards, formatCards, parseCards } from "./cards.js";
export type { Info } from "./core.js";
export { CardError, TableError } from "./errors.js";
export { type Evaluator, type Layout, type LoadOptions, load } from "./evaluator.js";
export { type HandTable, loadHandTable } from "./hand-table.js";
export { type Machine, type Pieces, loadMachine } from "./machine.js";
export type { Equity, EquityOptions } from "./odds.js";
export { type Omaha, loadOmaha } from "./omaha.js";
export type { Source, TableOptions } from "./sources.js";
