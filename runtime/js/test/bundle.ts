/** The example page, as Vite builds it. */

import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

import { type InlineConfig, build } from "vite";

import { PROJECT } from "./helpers.js";

const LOOPBACK = { host: "127.0.0.1", port: 0 };
const EXAMPLE = fileURLToPath(new URL("example", PROJECT));

export const VITE: InlineConfig = {
  root: EXAMPLE,
  logLevel: "warn",
  server: LOOPBACK,
  preview: LOOPBACK,
};

/** Returns the bytes that a browser then downloads, from a server that uses gzip. */
export async function buildExample(): Promise<number> {
  await build(VITE);
  const assets = readdirSync(join(EXAMPLE, "dist/assets")).map((name) => `assets/${name}`);
  const files = ["index.html", ...assets].map((file) => readFileSync(join(EXAMPLE, "dist", file)));
  return files.reduce((sum, file) => sum + gzipSync(file).length, 0);
}
