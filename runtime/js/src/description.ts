/** The text in a file's header that says what the table is. Its SHA-256 is the table's digest. */

import { shown, tableFault } from "./errors.js";

const NAME = "[a-z0-9][a-z0-9._-]{0,63}";
const NUMBER = "[0-9]{1,20}";
const SHAPE = `${NUMBER}(?:x${NUMBER}){0,7}`;
const OPENING_LINES = [`kind ${NAME}`, `name ${NAME}`, `version ${NUMBER}`].map(whole);
const SECTION_LINE = whole(`section ${NAME} [ui](?:8|16|32|64) ${SHAPE} [0-9a-f]{64}`);
const WHOLE_NAME = whole(NAME);
const WHOLE_NUMBER = whole(NUMBER);
const MAX_SECTION_BYTES = 2 ** 32;

/** One array of little-endian integers. */
export interface Section {
  type: string;
  shape: number[];
  sha256: string;
  itemBytes: number;
  rawBytes: number;
}

/** Numbers past 2 ** 53 are rounded, which leaves them outside every range that is checked. */
export class Description {
  readonly kind: string;
  readonly name: string;
  readonly version: number;
  readonly facts = new Map<string, number[]>();
  readonly sections = new Map<string, Section>();
  readonly rawBytes: number = 0;

  constructor(text: string, origin: string) {
    const lines = text.split("\n");
    if (lines.length < 4 || lines.pop()) throw tableFault(origin, "its description is incomplete");
    lines.forEach((line, number) => {
      const isOpening = number < OPENING_LINES.length;
      if (!(isOpening ? OPENING_LINES[number].test(line) : this.readLine(line, origin))) {
        throw tableFault(origin, `line ${number + 1} of its description is ${shown(line)}`);
      }
    });
    const [kind, name, version] = lines.slice(0, 3).map((line) => line.split(" ")[1]);
    this.kind = kind;
    this.name = name;
    this.version = Number(version);
    for (const section of this.sections.values()) this.rawBytes += section.rawBytes;
  }

  /** Returns whether it is a well-formed line with a new name. */
  private readLine(line: string, origin: string): boolean {
    const [keyword, name = "", ...words] = line.split(" ");
    if (keyword === "fact") {
      if (!WHOLE_NAME.test(name) || this.facts.has(name)) return false;
      this.facts.set(name, words.map(Number));
      return words.every((word) => WHOLE_NUMBER.test(word));
    }
    if (!SECTION_LINE.test(line) || this.sections.has(name)) return false;
    const [type, lengths, sha256] = words;
    const shape = lengths.split("x").map(Number);
    const itemBytes = Number(type.slice(1)) / 8;
    const rawBytes = shape.reduce((product, length) => product * length, itemBytes);
    if (rawBytes === 0 || rawBytes > MAX_SECTION_BYTES) {
      throw tableFault(origin, `section ${name} is empty or past the limit of 4 GiB`);
    }
    this.sections.set(name, { type, shape, sha256, itemBytes, rawBytes });
    return true;
  }
}

function whole(pattern: string): RegExp {
  return new RegExp(`^${pattern}$`);
}
