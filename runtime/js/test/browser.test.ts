/** The example page, through Vite and in headless Chromium, on loopback. */

import assert from "node:assert/strict";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type TestContext, after, test } from "node:test";
import { fileURLToPath } from "node:url";

import { type Page, chromium } from "playwright-core";
import { type PreviewServer, type ViteDevServer, build, createServer, preview } from "vite";

import { VITE, buildExample } from "./bundle.js";
import { PROJECT } from "./helpers.js";

const FIRST_RESULT = "Exact, over 990 deals";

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
  const page = await browser.newPage({ baseURL, viewport: { width: 720, height: 620 } });
  context.after(() => page.close());
  return page;
}

async function result(page: Page): Promise<string> {
  return page.locator("#result", { hasNotText: "Loading" }).innerText();
}

async function shows(page: Page, text: string): Promise<void> {
  await page.locator("#result", { hasText: text }).waitFor();
}

async function withPolicy(page: Page, policy: string): Promise<void> {
  await page.route("**/*", async (route) => {
    const response = await route.fetch();
    const headers = { ...response.headers(), "content-security-policy": policy };
    await route.fulfill({ response, headers });
  });
}

test("the download for hold'em is within 200 KB", () => {
  assert.ok(download <= 200_000, String(download));
});

test("the built page works out odds in its worker", inBrowser, async (context) => {
  const page = await newPage(context, await preview(VITE));
  await withPolicy(page, "default-src 'self' data: 'wasm-unsafe-eval'");
  await page.goto("/");
  assert.equal(await result(page), FIRST_RESULT);
  await page.getByRole("button").click();
  await shows(page, "Exact, over 893,970 deals");
  await page.screenshot({ path: "odds.png" });

  await page.getByLabel("Board").fill("");
  await page.getByLabel("Player 3").fill("");
  await shows(page, "Exact, over 1,712,304 deals");
  assert.deepEqual(await page.locator("strong").allTextContents(), ["46.21%", "53.79%", ""]);
  await page.getByLabel("Player 1").fill("* *");
  await page.getByLabel("Player 3").fill("* *");
  await shows(page, "Sampled from 1,000,000 deals");
  await page.getByLabel("Player 3").fill("Q♦ 2♣");
  await shows(page, "Player 3: repeated card Qd");
});

test("a policy that forbids WebAssembly is named", inBrowser, async (context) => {
  const page = await newPage(context, await preview(VITE));
  await withPolicy(page, "default-src 'self' data:");
  await page.goto("/");
  assert.match(await result(page), /policy needs 'wasm-unsafe-eval'/);
});

test("the page works from Vite's development server", inBrowser, async (context) => {
  const server = await createServer(VITE);
  const page = await newPage(context, await server.listen());
  await page.goto("/");
  assert.equal(await result(page), FIRST_RESULT);
});

test(
  "a page's own thread loads hold'em, and another table by its address",
  inBrowser,
  async (context) => {
    const root = fileURLToPath(new URL("omaha-page/", PROJECT));
    mkdirSync(root);
    const html = `<p id="result">Loading</p><script type="module">
    import { load, loadOmaha } from "pokerdat";
    import url from "pokerdat/tables/poker-omaha.dat?url";
    const [poker, omaha] = await Promise.all([load(), loadOmaha(fetch(url))]);
    const refusal = await loadOmaha().catch(String);
    result.textContent = [poker.score("AsKsQsJsTs"), omaha.score("AsKs2c2d", "QsJsTs"), refusal];
  </script>`;
    writeFileSync(join(root, "index.html"), html);
    await build({ ...VITE, root });
    const page = await newPage(context, await preview({ ...VITE, root }));
    await page.goto("/");
    assert.match(
      await result(page),
      /^9841,9841,TableError: .*"pokerdat.tables.poker-omaha.dat.url"/,
    );
  },
);
