/** The two ways in which input can be wrong, and how messages show what they were given. */

/** A card is unknown or repeated, or a hand has the wrong number of cards. */
export class CardError extends Error {
  override name = "CardError";
}

/** A table is missing, damaged, or not the one asked for. */
export class TableError extends Error {
  override name = "TableError";
}

/** Every fault in a table names the file, the cause and the way out. */
export function tableFault(
  origin: string,
  cause: string,
  wayOut: string,
  options?: ErrorOptions,
): TableError {
  return new TableError(`${origin}: ${cause}. ${wayOut}.`, options);
}

/** JavaScript drops spare arguments, which could be cards. `usage` is the call as it should be. */
export function tooManyArguments(usage: string): TypeError {
  return new TypeError(`too many arguments: call ${usage}`);
}

/** Such as "null", "number" or "Map". */
export function typeName(value: unknown): string {
  if (typeof value !== "object") return typeof value;
  if (value === null) return "null";
  const { constructor } = value as { constructor?: { name?: string } };
  return constructor?.name ?? "Object";
}

/**
 * A misspelt or misplaced option, such as a digest, must not be dropped.
 *
 * @param types For each known option, its `typeof`, or "any".
 */
export function checkOptions(options: unknown, types: Record<string, string>): void {
  const known = Object.keys(types).join(", ");
  // Nor is it a list, or a promise that someone forgot to await.
  const isObject = typeof options === "object" && options !== null;
  if (!isObject || Symbol.iterator in options || "then" in options) {
    throw new TypeError(`options must be an object such as { ${known} }, not ${typeName(options)}`);
  }
  for (const [key, value] of Object.entries(options)) {
    if (!Object.hasOwn(types, key)) {
      throw new TypeError(`unknown option ${shown(key)}: choose from ${known}`);
    }
    if (value !== undefined && ![typeof value, "any"].includes(types[key])) {
      throw new TypeError(`${key} must be a ${types[key]}, not ${typeName(value)}`);
    }
  }
}

/** For arguments that are not cards, such as a size or a score. */
export function wholeNumber(value: unknown, what: string, most = 2 ** 31 - 1): number {
  if (typeof value !== "number" || !Number.isInteger(value)) {
    throw new TypeError(`${what} must be an integer, not ${shown(value)}`);
  }
  // WebAssembly would wrap it round.
  if (Math.abs(value) > most) throw new RangeError(`${value} is too large for ${what}`);
  return value;
}

/** Any value, short and with nothing invisible in it. */
export function shown(value: unknown): string {
  if (typeof value === "string") return shortened(value);
  if (typeof value === "number" || typeof value === "boolean") return String(value);
  return value === null || value === undefined ? typeName(value) : `<${typeName(value)}>`;
}

const LONGEST_SHOWN = 30;
const HEAD = 13;
const TAIL = 14;
const ESCAPES: Partial<Record<string, string>> = { "\t": "\\t", "\n": "\\n", "\r": "\\r" };

/** As Python's reprlib does it, so that both readers give the same messages. */
function shortened(text: string): string {
  // A character is one or two units of a string.
  const start = Array.from(text.slice(0, 2 * LONGEST_SHOWN)).slice(0, LONGEST_SHOWN);
  const whole = quoted(start.join(""));
  if (Array.from(whole).length <= LONGEST_SHOWN) return whole;
  const end = Array.from(text.slice(-2 * TAIL)).slice(-TAIL);
  const ends = Array.from(quoted([...start.slice(0, HEAD), ...end].join("")));
  return [...ends.slice(0, HEAD), "...", ...ends.slice(-TAIL)].join("");
}

function quoted(text: string): string {
  const mark = text.includes("'") && !text.includes('"') ? '"' : "'";
  const escaped = text.replace(/[\\'\p{C}\p{Z}]/gu, (character) => {
    if (character === "\\" || character === mark) return `\\${character}`;
    if (character === " " || character === "'") return character;
    return ESCAPES[character] ?? byNumber(character.codePointAt(0) ?? 0);
  });
  return mark + escaped + mark;
}

function byNumber(code: number): string {
  const digits = code.toString(16);
  if (code <= 0xff) return `\\x${digits.padStart(2, "0")}`;
  if (code <= 0xffff) return `\\u${digits.padStart(4, "0")}`;
  return `\\U${digits.padStart(8, "0")}`;
}
