/** The example page, as Vite builds it. */

import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { type InlineConfig, build } from "vite";

import { PROJECT, holdemTable } from "./helpers.js";

const LOOPBACK = { host: "127.0.0.1", port: 0 };
const EXAMPLE = fileURLToPath(new URL("example", PROJECT));

export const VITE: InlineConfig = {
  root: EXAMPLE,
  logLevel: "warn",
  server: LOOPBACK,
  preview: LOOPBACK,
};

/** Returns the bytes that a browser then downloads, from a server that compresses nothing. */
export async function buildExample(): Promise<{ code: number; table: number }> {
  await build(VITE);
  const assets = readdirSync(join(EXAMPLE, "dist/assets")).map((name) => `assets/${name}`);
  const sizes = ["index.html", ...assets].map((file) => statSync(join(EXAMPLE, "dist", file)).size);
  return { code: sizes.reduce((sum, size) => sum + size), table: holdemTable().length };
}
