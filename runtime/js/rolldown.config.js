// A module for `import`, one for `require`, and one for browsers, into which no bundler then writes
// its machine's path. Hold'em's table stays a chunk of its own, so that a page with another table
// does not download it.

const input = "dist/compiled/index.js";
const chunkFileNames = "[name].js";

export default [
  { input, platform: "neutral", output: { dir: "dist/esm", chunkFileNames } },
  {
    input,
    platform: "neutral",
    transform: { define: { "import.meta.url": '""' } },
    output: { dir: "dist/esm", entryFileNames: "browser.js", chunkFileNames },
  },
  {
    input,
    platform: "neutral",
    transform: { define: { "import.meta.url": "__filename" } },
    // Jest's default setup has no dynamic import.
    output: { dir: "dist/cjs", format: "cjs", chunkFileNames, dynamicImportInCjs: false },
  },
];
