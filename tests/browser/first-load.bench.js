// Sums what the page fetches before its first output, after brotli. It is a measurement, not a test:
//   cargo xtask bench page
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { brotliCompressSync } from "node:zlib";

import { SITE, Wadi, newContext } from "./harness.js";

test("bytes before the first output", async (t) => {
  const context = await newContext(t);
  const page = await context.newPage();
  const requests = [];
  context.on("request", (request) => requests.push(request));
  await page.addInitScript(() => {
    new MutationObserver(() => {
      if (document.querySelector(".output .cm-line")?.textContent) globalThis.firstOutput ??= Date.now();
    }).observe(document, { subtree: true, childList: true });
  });
  await page.goto(SITE);
  await new Wadi(page).verdict();
  const shown = await (await page.waitForFunction(() => globalThis.firstOutput)).jsonValue();
  const before = requests.filter((request) => request.url().startsWith(SITE) && request.timing().startTime < shown);
  const paths = new Set(before.map((request) => request.url().slice(SITE.length) || "index.html"));
  const sizes = [...paths].map((path) => [path, brotliCompressSync(readFileSync(`dist/${path}`)).length / 1024]);
  console.table(Object.fromEntries(sizes.map(([path, size]) => [path, { KB: Math.round(size) }])));
  console.log(`${Math.round(sizes.reduce((sum, [, size]) => sum + size, 0))} KB in all`);
});
