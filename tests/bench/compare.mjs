#!/usr/bin/env node
// Times Wadi's wasm package beside Go's text/template, as wasm and native, in one run.
//   compare.mjs PEER_DIR [PKG_DIR]     (`cargo xtask bench` makes PEER_DIR; without PKG_DIR only Go is timed)
// Every call starts from the scenario's JSON text. The last line is the worst ratios, as JSON.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { workloads } from "./workloads.mjs";

const [peerDir, pkgDir] = process.argv.slice(2).map((path) => resolve(path));
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

async function loadGo() {
  createRequire(import.meta.url)(`${peerDir}/wasm_exec.cjs`);
  const go = new globalThis.Go();
  go.run((await WebAssembly.instantiate(readFileSync(`${peerDir}/peer.wasm`), go.importObject)).instance);
  return globalThis.goRender;
}

async function loadWadi() {
  const wadi = await import(pathToFileURL(`${pkgDir}/wadi.js`));
  await wadi.default({ module_or_path: readFileSync(`${pkgDir}/wadi_bg.wasm`) });
  return (text) => wadi.render(text).files.out;
}

// A cold start is timed in a process of its own. After Go's, Node would wait for the optimising of Go's module
// at the next `import`, and count that against Wadi.
const loaders = { go: loadGo, wadi: loadWadi };
if (process.env.COLD_START) {
  const start = performance.now();
  (await loaders[process.env.COLD_START]())(JSON.stringify(workloads["config-30-keys"]));
  console.log(performance.now() - start);
  process.exit(0);
}

async function coldStart(name) {
  const once = () => Number(execFileSync(process.execPath, process.argv.slice(1), { env: { ...process.env, COLD_START: name } }));
  return { ms: median(Array.from({ length: 7 }, once)), render: await loaders[name]() };
}

// Each call gets a text of its own, so that remembering the last answer gains nothing.
let calls = 0;
function warm(render, text) {
  const samples = [];
  for (const begun = performance.now(); samples.length < 3 || performance.now() - begun < 300; ) {
    const fresh = text.replace('"main.tpl":"', `"main.tpl":"{{/* ${calls++} */}}`);
    const start = performance.now();
    render(fresh);
    samples.push(performance.now() - start);
  }
  return median(samples);
}

const wadi = pkgDir && (await coldStart("wadi"));
const go = await coldStart("go");
const rows = { "cold start": { "Go wasm ms": go.ms, ...(wadi && { "Wadi ms": wadi.ms, "x Go wasm": go.ms / wadi.ms }) } };
for (const [name, scenario] of Object.entries(workloads)) {
  const text = JSON.stringify(scenario);
  if (wadi && wadi.render(text) !== go.render(text)) throw new Error(`${name}: the outputs differ`);
  const rounds = [0, 1, 2].map(() => [warm(go.render, text), Number(execFileSync(`${peerDir}/peer`, { input: text })), wadi && warm(wadi.render, text)]);
  const [wasm, native, ours] = [0, 1, 2].map((i) => median(rounds.map((round) => round[i])));
  rows[name] = { "Go wasm ms": wasm, "Go native ms": native, ...(wadi && { "Wadi ms": ours, "x Go wasm": wasm / ours, "x Go native": native / ours }) };
}
const rounded = (row) => Object.fromEntries(Object.entries(row).map(([column, value]) => [column, Number(value.toPrecision(3))]));
console.table(Object.fromEntries(Object.entries(rows).map(([name, row]) => [name, rounded(row)])));
if (wadi) {
  const worst = (column) => Math.min(...Object.keys(workloads).map((name) => rows[name][column]));
  console.log(JSON.stringify(rounded({ cold: go.ms / wadi.ms, wasm: worst("x Go wasm"), native: worst("x Go native") })));
}
process.exit(0);
