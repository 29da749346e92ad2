/** Load checked, precomputed tables and score poker hands with them. */

export type { Batch } from "./batch.js";
export { type Cards, formatCards, parseCards } from "./cards.js";
export { CardError, TableError } from "./errors.js";
export { type Evaluator, type LoadOptions, load } from "./evaluator.js";
export type { Layout } from "./layouts/index.js";
export { type Omaha, loadOmaha } from "./omaha.js";
export type { Info } from "./scale.js";
export type { Source, TableOptions } from "./sources.js";
