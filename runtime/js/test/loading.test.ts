import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { test } from "node:test";
import { runInNewContext } from "node:vm";

import { type LoadOptions, type Source, TableError, load, loadOmaha } from "pokerdat";

import { PROJECT, builtIn, fault } from "./helpers.js";

const TABLE = builtIn("three-card");
const { digest } = (await load(TABLE)).info;

async function assertLoads(source: Source, options?: LoadOptions): Promise<void> {
  const poker = await load(source, options);
  assert.equal(poker.describe(poker.score("As Ks Qs")), "straight flush, ace high");
}

/** A response that repeats `then` for ever after `start`. */
function endless(start: Uint8Array, then: Uint8Array): Response {
  return new Response(
    new ReadableStream({
      start: (stream) => stream.enqueue(start),
      pull: (stream) => stream.enqueue(then),
    }),
  );
}

test("a table loads from every holder of bytes", async () => {
  const padded = Uint8Array.from([1, 2, 3, ...TABLE, 4]);
  const foreign = runInNewContext(`new ArrayBuffer(${TABLE.length})`) as ArrayBuffer;
  const shared = new SharedArrayBuffer(TABLE.length);
  for (const buffer of [foreign, shared]) new Uint8Array(buffer).set(TABLE);
  const views = [padded.subarray(3, -1), new DataView(padded.buffer, 3, TABLE.length)];
  const promised = [Promise.resolve(TABLE), Promise.resolve(new Response(TABLE))];
  for (const source of [TABLE, foreign, shared, ...views, new Response(TABLE), ...promised]) {
    await assertLoads(source);
  }
});

test("the caller may change the bytes at once", async () => {
  const bytes = Buffer.from(TABLE);
  const loading = assertLoads(bytes);
  bytes.fill(0);
  await loading;
});

test("a response may come a few bytes at a time", async () => {
  const body = new ReadableStream({
    start(stream) {
      for (let at = 0; at < TABLE.length; at += 7) stream.enqueue(TABLE.subarray(at, at + 7));
      stream.close();
    },
  });
  await assertLoads(new Response(body));
});

test("a response that never ends is given up", async () => {
  const more = new Uint8Array(65536);
  await assert.rejects(load(endless(TABLE, more)), fault(TableError, "padded with extra bytes"));
  await assert.rejects(load(endless(Buffer.from("<html>"), more)), fault(TableError, "an HTML"));
});

test("a failed download names its address, less the query", async (context) => {
  const server = createServer((request, response) => {
    if (request.url === "/cut.dat")
      response.write(TABLE.subarray(0, 500), () => response.destroy());
    else if (request.url === "/dropped.dat") response.destroy();
    else response.writeHead(404).end(TABLE);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.after(() => server.close().closeAllConnections());
  const site = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const missing = `${site}/a.dat: the request failed with the status 404 Not Found`;
  await assert.rejects(load(fetch(`${site}/a.dat?token=1`)), fault(TableError, missing));
  await assert.rejects(load(fetch(`${site}/cut.dat`)), fault(TableError, "cannot be read"));
  await assert.rejects(load(fetch(`${site}/dropped.dat`)), fault(TableError, "cannot be read"));
  await assert.rejects(load(fetch(site, { signal: AbortSignal.abort() })), { name: "AbortError" });
});

test("a response is read only once", async () => {
  const response = new Response(TABLE);
  await assertLoads(response);
  await assert.rejects(load(response), fault(TableError, "already been read"));
});

test("a digest may be typed loosely, but must be whole", async () => {
  await assertLoads(TABLE, { digest: ` SHA256:${digest.toUpperCase()}\n`, rules: "three-card" });
  for (const other of ["", digest.slice(0, 63), "0".repeat(64)]) {
    await assert.rejects(load(TABLE, { digest: other }), fault(TableError, "not the pinned"));
  }
});

test("a mistake in the arguments never leaves a table unpinned", async () => {
  for (const options of [digest, [digest], null, { sha256: digest }, { digest: null }]) {
    await assert.rejects(load(TABLE, options as never), TypeError);
    await assert.rejects(loadOmaha(TABLE, options as never), TypeError);
  }
  await assert.rejects(load(TABLE, { layout: "fast" as never }), fault(RangeError, "choose from"));
  await assert.rejects(load("poker.dat" as never), fault(TypeError, "pass fetch(url)"));
});

test("another table than the one asked for is refused", async () => {
  await assert.rejects(load(TABLE, { rules: "standard" }), fault(TableError, "holds the table"));
  await assert.rejects(load(builtIn("omaha-low")), fault(TableError, "Open it with loadOmaha."));
  await assert.rejects(loadOmaha(TABLE), fault(TableError, "Open it with load."));
});

test("the package's tables load by name, and are checked like any other", async () => {
  assert.equal((await load({ rules: "three-card", digest })).info.name, "three-card");
  await assert.rejects(load({ digest }), fault(TableError, "not the pinned"));
  await assert.rejects(load({ rules: "../razz" }), fault(TableError, "has no table '../razz'"));
  await assert.rejects(load({ sha256: digest } as never), fault(TypeError, "unknown option"));
  await assert.rejects(load(undefined as never), fault(TypeError, "not undefined"));
  await assert.rejects(load(Promise.resolve(undefined) as never), TypeError);
});

test("a dropped table's memory is freed", () => {
  // Each of these holds over 5 MB, so keeping them would take 1 GB.
  const script = `
    import { loadOmaha } from "pokerdat";
    for (let turn = 0; turn < 200; turn++) await loadOmaha();
    console.log(process.resourceUsage().maxRSS);`;
  const printed = execFileSync(process.execPath, ["--input-type=module", "-e", script], {
    cwd: PROJECT,
  });
  assert.ok(Number(printed) < 500_000, `${String(printed)} KB`);
});

test("an error does not quote the data URL of an inlined table", async () => {
  const url = `data:application/octet-stream;base64,${Buffer.from(TABLE).toString("base64")}`;
  await assert.rejects(load(fetch(url), { digest: "0".repeat(64) }), /: the given response: /);
});
