/** Read a table from whatever holds it, and make sure that it is the one asked for. */

import { BUILT_IN_PINS } from "./built-in-pins.js";
import { Table } from "./container.js";
import { download, isResponse, unreadable } from "./download.js";
import { TableError, isRecord, quoted, shown, typeName } from "./errors.js";

type Held = ArrayBufferLike | ArrayBufferView | Response;

/** A table file's bytes, a response with them as its body, or a promise of either. */
export type Source = Held | PromiseLike<Held>;

/** Which table is wanted. */
export interface TableOptions {
  /** Accept only the table with this digest: 64 hex digits, as `tablegen` prints them. */
  digest?: string | undefined;
  /** Accept only a table of this name, such as "standard". */
  rules?: string | undefined;
}

const GIVEN_DATA = "the given data";
const WAYS_TO_BYTES: Partial<Record<string, string>> = {
  string: ": pass fetch(url), or readFile(path) with no encoding",
  URL: ": pass fetch(url), or readFile(path)",
  Blob: ": pass its arrayBuffer()",
  File: ": pass its arrayBuffer()",
};
const OPENERS = new Map([
  ["evaluator", "load"],
  ["omaha", "loadOmaha"],
]);

/** If an option is refused, a promise is never awaited, and its failure must not end the process. */
export function markHandled(source: Source): void {
  if (source instanceof Promise) source.catch(() => undefined);
}

/** A misspelt or misplaced `digest` must not leave a table unpinned. */
export function checkOptions(options: unknown, known: readonly string[]): void {
  if (!isRecord(options)) {
    throw new TypeError(`options must be an object such as { digest }, not ${typeName(options)}`);
  }
  for (const [key, value] of Object.entries(options)) {
    if (!known.includes(key)) {
      throw new TypeError(`unknown option ${shown(key)}: choose from ${known.join(", ")}`);
    }
    if (value !== undefined && typeof value !== "string") {
      throw new TypeError(`${key} must be text, not ${typeName(value)}`);
    }
  }
}

export async function openTable(
  source: Source,
  kind: string,
  { rules, digest }: TableOptions,
): Promise<Table> {
  const table = await read(source);
  const { name, kind: found } = table.description;
  if (rules !== undefined && rules !== name) {
    const cause = `it holds the table ${quoted(name)}, not ${shown(rules)}`;
    throw table.fault(cause, "Ask for that table, or open the right file");
  }
  checkDigest(table, digest);
  if (found !== kind) {
    const opener = OPENERS.get(found);
    const wayOut = opener
      ? `Open it with ${opener}`
      : "JavaScript reads only evaluators and Omaha tables: open it in Python";
    throw table.fault(`it is a table of kind ${quoted(found)}, not ${quoted(kind)}`, wayOut);
  }
  return table;
}

/** Bytes are copied before anything is awaited, so the caller may go on to change them. */
async function read(source: unknown): Promise<Table> {
  let given = source;
  if (typeof (source as Partial<Promise<unknown>> | undefined)?.then === "function") {
    try {
      given = await source;
    } catch (error) {
      throw unreadable("the promised table", error);
    }
  }
  return isResponse(given) ? download(given) : new Table(bytesOf(given).slice(), GIVEN_DATA);
}

function bytesOf(given: unknown): Uint8Array {
  if (ArrayBuffer.isView(given)) {
    return new Uint8Array(given.buffer, given.byteOffset, given.byteLength);
  }
  // Not instanceof, which fails for the buffers of another frame or of a test's sandbox.
  if (Object.prototype.toString.call(given).endsWith("ArrayBuffer]")) {
    return new Uint8Array(given as ArrayBufferLike);
  }
  const kind = typeName(given);
  throw new TypeError(
    `a table must be bytes or a Response, not ${kind}${WAYS_TO_BYTES[kind] ?? ""}`,
  );
}

function checkDigest(table: Table, digest: string | undefined): void {
  const typed = digest?.trim().toLowerCase();
  const wanted = typed?.replace(/^sha256:/, "");
  // A caller's digest overrules our pins.
  if (wanted === table.digest) return;

  // A file may hold another version of one of our tables, but no version has two contents.
  const { name, version } = table.description;
  const pin = BUILT_IN_PINS.find((pin) => pin.name === name && pin.version === version);
  if (pin && pin.digest !== table.digest) {
    const pinned = `this release pins ${name} to ${pin.digest}`;
    throw table.fault(`its digest is ${table.digest}, but ${pinned}`);
  }
  if (wanted !== undefined) {
    throw new TableError(
      `${table.origin} has the digest ${table.digest}, not the pinned ${wanted}. Get the pinned ` +
        "table or, if the change is meant, pin all 64 digits of the new digest.",
    );
  }
}
