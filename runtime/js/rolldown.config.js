// One module for `import` and one for `require`. Hold'em's table stays a chunk of its own, so that a
// page with another table does not download it.

const input = "dist/compiled/index.js";
const chunkFileNames = "[name].js";

export default [
  { input, platform: "neutral", output: { dir: "dist/esm", chunkFileNames } },
  {
    input,
    platform: "node",
    // Jest's default setup has no dynamic import.
    output: { dir: "dist/cjs", format: "cjs", chunkFileNames, dynamicImportInCjs: false },
  },
];
