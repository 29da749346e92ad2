// After bundling: give each kind of module the same declarations, and say which kind it is.

import { copyFileSync, readdirSync, writeFileSync } from "node:fs";

for (const file of readdirSync("dist/compiled").filter((name) => name.endsWith(".d.ts"))) {
  for (const kind of ["esm", "cjs"]) copyFileSync(`dist/compiled/${file}`, `dist/${kind}/${file}`);
}
writeFileSync("dist/cjs/package.json", '{ "type": "commonjs" }\n');
