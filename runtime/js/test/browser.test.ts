/** The example page, through Vite and in headless Chromium, with its release on loopback. */

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type TestContext, after, test } from "node:test";

import { type Page, chromium } from "playwright-core";
import { type PreviewServer, type ViteDevServer, createServer, preview } from "vite";

import { VITE, buildExample } from "./bundle.js";
import { builtIn } from "./helpers.js";

const FIRST_RESULT = "Player 2 wins: flush, ace-queen-seven-three-two";

function findChromium(): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const paths = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env.CHROMIUM ?? paths.find((path) => existsSync(path));
}

const executablePath = findChromium();
const absence = "Chromium is absent: put it on PATH, or its path in CHROMIUM";
assert.ok(executablePath ?? !process.env.POKERDAT_REQUIRE_PROGRAMS, absence);
const inBrowser = { skip: executablePath ? false : absence };
const browser = executablePath ? await chromium.launch({ executablePath }) : undefined;
after(() => browser?.close());

const download = await buildExample();

async function newPage(context: TestContext, server: PreviewServer | ViteDevServer): Promise<Page> {
  context.after(() => server.close());
  assert.ok(browser);
  const baseURL = server.resolvedUrls?.local[0];
  const page = await browser.newPage({ baseURL, viewport: { width: 720, height: 560 } });
  context.after(() => page.close());
  return page;
}

async function result(page: Page): Promise<string> {
  return page.locator("#result", { hasNotText: "Loading" }).innerText();
}

test("the download for hold'em is within 150 KB", () => {
  assert.ok(download.code + download.table <= 150_000, JSON.stringify(download));
});

test("the built page names the winner", inBrowser, async (context) => {
  const page = await newPage(context, await preview(VITE));
  const bodies: Promise<Buffer>[] = [];
  page.on("response", (response) => bodies.push(response.body()));
  // As on a page that is served over plain HTTP.
  await page.addInitScript("delete Crypto.prototype.subtle");
  await page.goto("/");
  assert.equal(await result(page), FIRST_RESULT);
  assert.equal(Buffer.concat(await Promise.all(bodies)).length, download.code + download.table);
  await page.screenshot({ path: "showdown.png" });

  await page.getByLabel("Board").fill("K♠ 7♥ 2♥ 7♣ 3♥");
  assert.match(await result(page), /^Player 1 wins: full house, kings/);
  await page.getByLabel("Board").fill("9s 10s Js Qs Ks");
  assert.equal(await result(page), "The pot is split: straight flush, king high");
  await page.getByLabel("Player 2").fill("Kd 2c");
  assert.equal(await result(page), "repeated card Kd (45)");
});

test("the page refuses another table than it pins", inBrowser, async (context) => {
  const page = await newPage(context, await preview(VITE));
  await page.route("**/*.dat", (route) => route.fulfill({ body: builtIn("short-deck") }));
  await page.goto("/");
  assert.match(await result(page), /\.dat has the digest \w+, not the pinned/);
});

test("the page works from Vite's development server", inBrowser, async (context) => {
  const server = await createServer(VITE);
  const page = await newPage(context, await server.listen());
  await page.goto("/");
  assert.equal(await result(page), FIRST_RESULT);
});
