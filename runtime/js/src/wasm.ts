/** libpokerdat's module. pokerdat.h documents its calls, and a pointer is an offset in its memory. */

import { TableError } from "./errors.js";
import PACKED from "./generated/wasm.js";

type Call = (...numbers: number[]) => number;
type Names =
  | "open_buffer"
  | "get_info"
  | "score"
  | "score_text"
  | "score_many"
  | "score_omaha"
  | "score_omaha_many"
  | "describe"
  | "category"
  | "classic_rank"
  | "points"
  | "best_hand"
  | "stands_for"
  | "winners"
  | "equity"
  | "lookup"
  | "score_pieces"
  | "score_counts";

export interface Calls extends Record<
  `pokerdat_${Names}` | "malloc" | "free" | "_initialize",
  Call
> {
  memory: { buffer: ArrayBuffer };
}

let compiled: Promise<WebAssembly.Module> | undefined;

/** Each table has an instance of its own, so the garbage collector frees a dropped table whole. */
export async function instantiate(): Promise<Calls> {
  const module = await (compiled ??= compile());
  const instance = await WebAssembly.instantiate(module).catch((cause: unknown) => {
    throw new TableError("There is no memory for another table. Load each once, and share it.", {
      cause,
    });
  });
  const calls = instance.exports as unknown as Calls;
  calls._initialize();
  return calls;
}

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  return bytes;
}

async function compile(): Promise<WebAssembly.Module> {
  const packed = new Response(fromBase64(PACKED)).body;
  const bytes = await new Response(
    packed?.pipeThrough(new DecompressionStream("gzip")),
  ).arrayBuffer();
  try {
    return await WebAssembly.compile(bytes);
  } catch (cause) {
    throw new Error(
      "pokerdat cannot compile its WebAssembly. A content security policy needs " +
        "'wasm-unsafe-eval' in its script-src, and the engine needs WebAssembly's SIMD. " +
        `The engine says: ${String(cause)}`,
      { cause },
    );
  }
}
