import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";

import * as pokerdat from "pokerdat";

import { PROJECT, ROOT, pythonAnswers } from "./helpers.js";

test("the package is the installed one, with Python's version and no dependencies", () => {
  const address = new URL(import.meta.resolve("pokerdat/package.json"));
  assert.deepEqual(address, new URL("node_modules/pokerdat/package.json", PROJECT));
  const manifest = JSON.parse(readFileSync(address, "utf8")) as Record<string, unknown>;
  assert.equal(manifest.version, pythonAnswers().version);
  assert.equal(manifest.dependencies, undefined);
});

test("no public name is lost", () => {
  const names = ["CardError", "TableError", "formatCards", "load", "loadOmaha", "parseCards"];
  assert.deepEqual(Object.keys(pokerdat), names);
});

test("the manual's scripts print what their comments say", () => {
  for (const file of ["poker.dat", "poker-omaha.dat"]) {
    copyFileSync(new URL(`runtime/pokerdat/data/${file}`, ROOT), new URL(file, PROJECT));
  }
  const page = readFileSync(new URL("docs/javascript.md", ROOT), "utf8");
  const scripts = [...page.matchAll(/^```js\n(\/\/ (\w+\.mjs)\n.*?)^```/gms)];
  assert.ok(scripts.length > 0);
  for (const [, script, file] of scripts) {
    writeFileSync(new URL(file, PROJECT), script);
    const expected = Array.from(script.matchAll(/; \/\/ (.*\n)/g), (match) => match[1]).join("");
    const place = { cwd: PROJECT, env: {}, encoding: "utf8" } as const;
    assert.equal(execFileSync(process.execPath, [file], place), expected);
  }
});
