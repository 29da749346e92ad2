/** Read a table from whatever holds it. */

import { Core } from "./core.js";
import { download, isResponse, unreadable } from "./download.js";
import { TableError, checkOptions, shown, typeName } from "./errors.js";

type Held = ArrayBufferLike | ArrayBufferView | Response;

/** A table file's bytes, a response with them as its body, or a promise of either. */
export type Source = Held | PromiseLike<Held>;

/** Which table is wanted. */
export interface TableOptions {
  /** Accept only the table with this digest: 64 hex digits, as `tablegen` prints them. */
  digest?: string | undefined;
  /** Accept only a table of this name. With no source, it names a table of the package. */
  rules?: string | undefined;
}

interface NodeProcess {
  getBuiltinModule?: {
    (name: "node:fs"): { readFileSync(path: string): Uint8Array };
    (name: "node:module"): { createRequire(from: string): { resolve(name: string): string } };
  };
}

const WAYS_TO_BYTES: Partial<Record<string, string>> = {
  string: ": pass fetch(url), readFile(path) with no encoding, or { rules: name }",
  URL: ": pass fetch(url), or readFile(path)",
  Blob: ": pass its arrayBuffer()",
  File: ": pass its arrayBuffer()",
};

/**
 * As `open`, but the source may be left out. One that is given as undefined is still a mistake.
 *
 * @internal
 */
export function openOrFind(
  kind: string,
  given: unknown[],
  packaged: (name: string | undefined) => Promise<Uint8Array> | Uint8Array,
): Promise<Core> {
  const hasSource = given.length > 1 || (given.length === 1 && !isOptions(given[0]));
  return hasSource ? open(kind, given) : open(kind, [undefined, ...given], packaged);
}

/**
 * From a source and options. `packaged` reads a table by its name instead.
 *
 * @internal
 */
export async function open(
  kind: string,
  [source, given]: unknown[],
  packaged?: (name: string | undefined) => Promise<Uint8Array> | Uint8Array,
): Promise<Core> {
  // If an option is refused, a promise is never awaited, and its failure must not end the process.
  if (source instanceof Promise) source.catch(() => undefined);
  const options = (given === undefined ? {} : given) as TableOptions & { layout?: string };
  const ofEvaluators: Record<string, string> = kind === "evaluator" ? { layout: "string" } : {};
  checkOptions(options, { digest: "string", rules: "string", ...ofEvaluators });
  const { digest, layout, rules } = options;
  const [bytes, origin] = packaged
    ? [await packaged(rules), "the package's table"]
    : await read(source);
  // The standard rules have their prime layout in a table of its own, which the package lacks.
  const name = rules === "standard" && layout === "prime" && !packaged ? "prime" : rules;
  return Core.open(bytes, origin, { digest, name, kind, layout });
}

/**
 * A file of the package's folder `tables`. Only Node can find that by itself.
 *
 * @internal
 */
export function readPackaged(name: string): Uint8Array {
  const file = `tables/${name === "standard" ? "poker" : `poker-${encodeURIComponent(name)}`}.dat`;
  const node = (globalThis as { process?: NodeProcess }).process;
  if (!node?.getBuiltinModule) {
    throw new TableError(
      `Only Node 20.16 or later finds the table ${shown(name)} by itself. Pass the bytes of ` +
        `pokerdat/${file}, or in Vite: import url from "pokerdat/${file}?url", and pass fetch(url).`,
    );
  }
  try {
    const packages = node.getBuiltinModule("node:module").createRequire(import.meta.url);
    return node.getBuiltinModule("node:fs").readFileSync(packages.resolve(`pokerdat/${file}`));
  } catch (cause) {
    throw new TableError(
      `pokerdat/${file} cannot be found. The package has no table ${shown(name)}, or this program ` +
        "is a bundle that runs without the package. Pass the table's bytes.",
      { cause },
    );
  }
}

function isOptions(given: unknown): boolean {
  return typeName(given) === "Object" && !isResponse(given) && !isPromise(given);
}

function isPromise(given: unknown): boolean {
  return typeof (given as Partial<Promise<unknown>> | undefined)?.then === "function";
}

/** Bytes are copied before anything is awaited, so the caller may go on to change them. */
async function read(source: unknown): Promise<[bytes: Uint8Array, origin: string]> {
  let given = source;
  try {
    if (isPromise(source)) given = await source;
  } catch (error) {
    throw unreadable("the promised table", error);
  }
  return isResponse(given) ? download(given) : [bytesOf(given).slice(), "the given data"];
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
