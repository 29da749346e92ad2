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
  getBuiltinModule?: (name: string) => { readFileSync(file: URL): Uint8Array };
}

const WAYS_TO_BYTES: Partial<Record<string, string>> = {
  string: ": pass fetch(url), or readFile(path) with no encoding",
  URL: ": pass fetch(url), or readFile(path)",
  Blob: ": pass its arrayBuffer()",
  File: ": pass its arrayBuffer()",
};

/**
 * `packaged` reads a table by its name, for a caller that may leave the source out.
 *
 * @internal
 */
export async function open(
  kind: string,
  source: unknown,
  given: unknown,
  packaged?: (name: string | undefined) => Promise<Uint8Array> | Uint8Array,
): Promise<Core> {
  if (packaged && given === undefined && isOptions(source)) {
    return open(kind, undefined, source, packaged);
  }
  // If an option is refused, a promise is never awaited, and its failure must not end the process.
  if (source instanceof Promise) source.catch(() => undefined);
  const options = (given === undefined ? {} : given) as TableOptions & { layout?: string };
  const ofEvaluators: Record<string, string> = kind === "evaluator" ? { layout: "string" } : {};
  checkOptions(options, { digest: "string", rules: "string", ...ofEvaluators });
  const { digest, layout, rules } = options;
  const [bytes, origin] =
    packaged && source === undefined
      ? [await packaged(rules), "the package's table"]
      : await read(source);
  // The standard rules have their prime layout in a table of its own.
  const name = rules === "standard" && layout === "prime" ? "prime" : rules;
  return Core.open(bytes, origin, { digest, name, kind, layout });
}

/**
 * A file of the package's folder `tables`. Only Node can find that by itself.
 *
 * @internal
 */
export function readPackaged(name: string): Uint8Array {
  const file = `tables/${name === "standard" ? "poker" : `poker-${encodeURIComponent(name)}`}.dat`;
  const files = (globalThis as { process?: NodeProcess }).process?.getBuiltinModule?.("node:fs");
  if (!files) {
    throw new TableError(
      `Only Node 20.16 or later finds the table ${shown(name)} by itself. Pass the bytes of ` +
        `pokerdat/${file}, or in Vite: import url from "pokerdat/${file}?url", and pass fetch(url).`,
    );
  }
  // In a variable, so that no bundler takes this for an asset.
  const here = import.meta.url;
  try {
    return files.readFileSync(new URL(`../../${file}`, here));
  } catch (cause) {
    const wayOut = "The files in pokerdat/tables show the names. For your own, pass its bytes";
    throw new TableError(`The package has no table ${shown(name)}. ${wayOut}.`, { cause });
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
