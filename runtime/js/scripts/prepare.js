// Before compiling: take the WebAssembly module, the tables and the licences from the repository.
//
// The module and hold'em's table become JavaScript, which every bundler, worker and test runner can
// load with no setting.

import { copyFileSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

function embed(name, bytes) {
  const text = `export default "${bytes.toString("base64")}" as string;\n`;
  writeFileSync(`src/generated/${name}.ts`, `// Written by scripts/prepare.js.\n${text}`);
}

rmSync("dist", { recursive: true, force: true });
mkdirSync("src/generated", { recursive: true });
// A server's gzip does poorly on base64, so the module is packed first.
embed("wasm", gzipSync(readFileSync("../../build/pokerdat.wasm"), { level: 9 }));
embed("holdem", readFileSync("tables/poker-holdem.dat"));
copyFileSync("../../build/pokerdat.wasm.LICENSE", "LICENSE");
for (const file of readdirSync("../pokerdat/data").filter((name) => /^poker.*\.dat$/.test(name))) {
  copyFileSync(`../pokerdat/data/${file}`, `tables/${file}`);
}
