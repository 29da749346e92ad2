/** Read the body of a response, and stop as soon as it is plain that it is not a table. */

import { TableError, tableFault } from "./errors.js";

const PREFIX_BYTES = 96;
/** Up to this far past its declared end, a file is read on so that its length can be told. */
const SPARE_BYTES = 1 << 20;
const MAX_FILE_BYTES = 2 ** 31;

/** By its shape, since a frame or a library may have a Response class of its own. */
export function isResponse(given: unknown): given is Response {
  const response = given as Partial<Response> | null | undefined;
  return typeof response?.ok === "boolean" && typeof response.arrayBuffer === "function";
}

export async function download(response: Response): Promise<[bytes: Uint8Array, origin: string]> {
  // A query may hold a token, and a data URL holds the whole table: neither belongs in a message.
  const origin = response.url.replace(/^data:.*|[?#].*/, "") || "the given response";
  if (!response.ok) {
    const status = `${response.status} ${response.statusText}`.trim();
    throw tableFault(origin, `the request failed with the status ${status}`, "Check its address");
  }
  if (response.bodyUsed) {
    throw tableFault(origin, "its body has already been read", "Fetch it again, or pass its bytes");
  }
  let bytes: Uint8Array;
  try {
    // Some libraries give no stream, or one of Node's kind.
    bytes = response.body?.getReader
      ? await readStream(response.body.getReader(), origin)
      : new Uint8Array(await response.arrayBuffer());
  } catch (error) {
    throw unreadable(origin, error);
  }
  return [bytes, origin];
}

/** What to throw for a failed transfer. The caller's own abort or time-out stays as it is. */
export function unreadable(origin: string, error: unknown): unknown {
  const { name, message } = Object(error) as Partial<Error>;
  if (error instanceof TableError || name === "AbortError" || name === "TimeoutError") return error;
  const cause = `it cannot be read (${message ?? String(error)})`;
  return tableFault(origin, cause, "Check its address and retry", { cause: error });
}

/** What has come so far is enough for the library to say what is wrong with it. */
async function readStream(
  reader: ReadableStreamDefaultReader<Uint8Array>,
  origin: string,
): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  let most: number | undefined;
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      chunks.push(next.value);
      length += next.value.length;
      if (length >= PREFIX_BYTES && length > (most ??= mostBytes(joined(chunks, length)))) break;
      if (length > MAX_FILE_BYTES) {
        throw tableFault(origin, "it is past the limit of 2 GiB", "Use a smaller table");
      }
    }
  } finally {
    // Not awaited: for a cloned response, that would wait on the other copy.
    reader.cancel().catch(() => undefined);
  }
  return joined(chunks, length);
}

function mostBytes(start: Uint8Array): number {
  if (String.fromCharCode(...start.subarray(8, 16)) !== "POKERDAT") return 0;
  return Number(new DataView(start.buffer).getBigUint64(24, true)) + SPARE_BYTES;
}

function joined(chunks: readonly Uint8Array[], length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  let at = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return bytes;
}
