// Sums what a visit fetches, after brotli, until it shows its result and the editor has its aids. It is a
// measurement, not a test:
//   cargo xtask bench page
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { test } from "node:test";
import { brotliCompressSync } from "node:zlib";

import { SITE, Wadi, becomes, example, link, newContext, template } from "./harness.js";

const VISITS = {
  "first visit": [SITE, "Rendered"],
  "explained error": [link(example("item-not-string")), "Task would be killed"],
  job: [link(example("job-two-tasks")), "Rendered"],
  certificate: [link(template('{{ (sprig_genCA "ca" 1).Cert }}')), "Rendered"],
};

const compressed = new Map();
function kibibytes(path) {
  if (!compressed.has(path)) compressed.set(path, brotliCompressSync(readFileSync(`dist/${path}`)).length / 1024);
  return compressed.get(path);
}

async function pathsFetched(t, url, verdict) {
  const context = await newContext(t);
  const paths = new Set();
  context.on("request", (request) => request.url().startsWith(SITE) && paths.add(request.url().slice(SITE.length) || "index.html"));
  const page = await context.newPage();
  await page.goto(url);
  await becomes(new Wadi(page).verdict, verdict);
  await page.locator(".source [data-aided]").waitFor();
  return [...paths];
}

test("KiB that a visit fetches", async (t) => {
  const [files, totals] = [{}, {}];
  for (const [visit, [url, verdict]] of Object.entries(VISITS)) {
    const paths = await pathsFetched(t, url, verdict);
    for (const path of paths) (files[basename(path)] ??= {})[visit] = Math.round(kibibytes(path));
    totals[visit] = Math.round(paths.reduce((sum, path) => sum + kibibytes(path), 0));
  }
  console.table({ ...files, "in all": totals });
});
