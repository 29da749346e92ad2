// The package is one module: an engine looks up an imported name at each use, which slows `score`.

export default {
  input: "dist/index.js",
  output: { file: "dist/pokerdat.js" },
};
