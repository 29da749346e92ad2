import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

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
  const loaders = ["load", "loadHandTable", "loadMachine", "loadOmaha", "openTable"];
  const names = ["CardError", "TableError", "formatCards", ...loaders, "parseCards"];
  assert.deepEqual(Object.keys(pokerdat), names);
});

function runTool(
  folder: string,
  tool: string,
  files: Record<string, string>,
  ...flags: string[]
): void {
  const cwd = new URL(`${folder}/`, PROJECT);
  mkdirSync(cwd);
  for (const [name, text] of Object.entries(files)) writeFileSync(new URL(name, cwd), text);
  execFileSync(fileURLToPath(new URL(`../node_modules/.bin/${tool}`, PROJECT)), flags, {
    cwd,
    encoding: "utf8",
  });
}

test("Jest's default setup can require it", () => {
  runTool("jest", "jest", {
    "package.json": "{}",
    "poker.test.js": `
      const { load, loadOmaha } = require("pokerdat");
      test("hold'em", async () => {
        const poker = await load();
        expect(poker.winners(["AhKh", "QsQd"], "2c7d9h")).toEqual([1]);
        expect(poker.scoreMany(Uint8Array.of(51, 47, 43, 39, 35), 5)).toEqual(Uint16Array.of(9841));
        expect((await loadOmaha()).score("As Ks 2c 2d", "Qs Js Ts")).toBe(9841);
      });`,
  });
});

test("TypeScript's node16 finds its types, from either kind of module", () => {
  const source = `
    import { type Equity, load, parseCards } from "pokerdat";
    export const odds: Promise<Equity> = load().then((poker) => poker.equity(["AhKh", "QsQd"].map(parseCards)));
    // @ts-expect-error A number is not a hand.
    parseCards(1);`;
  const options = {
    module: "node16",
    strict: true,
    noEmit: true,
    lib: ["es2022"],
    types: ["node"],
  };
  const files = {
    "a.cts": source,
    "b.mts": source,
    "tsconfig.json": JSON.stringify({ compilerOptions: options }),
  };
  runTool("typescript", "tsc", files);
});

test("the manual's scripts print what their comments say", () => {
  const page = readFileSync(new URL("docs/load/javascript.md", ROOT), "utf8");
  const scripts = [...page.matchAll(/^```js\n(\/\/ (\w+\.mjs)\n.*?)^```/gms)];
  assert.ok(scripts.length > 0);
  for (const [, script, file] of scripts) {
    writeFileSync(new URL(file, PROJECT), script);
    const expected = Array.from(script.matchAll(/; \/\/ (.*\n)/g), (match) => match[1]).join("");
    const place = { cwd: PROJECT, env: {}, encoding: "utf8" } as const;
    assert.equal(execFileSync(process.execPath, [file], place), expected);
  }
});
