// Before compiling: take the built-in tables' pins, and the licence, from the repository.

import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";

const lock = readFileSync("../pokerdat/data/tables.lock", "utf8");
const entries = [...lock.matchAll(/^(\S+) version (\d+)\n\1 digest ([0-9a-f]{64})$/gm)];
if (entries.length === 0 || entries.length !== lock.match(/^\S+ digest /gm)?.length) {
  throw new Error("tables.lock does not give each table's version and then its digest");
}
const pins = entries.map(([, name, version, digest]) => ({
  name,
  version: Number(version),
  digest,
}));

writeFileSync(
  "src/built-in-pins.ts",
  "// Written by scripts/prepare.js from tables.lock.\n" +
    `export const BUILT_IN_PINS = ${JSON.stringify(pins, null, 2)};\n`,
);
copyFileSync("../../LICENSE", "LICENSE");
rmSync("dist", { recursive: true, force: true });
