// compare.mjs PEER_DIR PKG_DIR times Wadi's wasm package beside Go's text/template, as wasm and native, in one run.
// Every call starts from the scenario's JSON text. The last line is the worst ratios, as JSON.
import { execFileSync } from "node:child_process";
import { resolve } from "node:path";

import { loadGo, loadWadi } from "./engines.mjs";
import { median, printTable, rounded, runFresh } from "./measuring.mjs";
import { workloads } from "./workloads.mjs";

const [peer, pkg] = process.argv.slice(2).map((path) => resolve(path));

/** Each timing's median. They take turns, so that a slow spell of the machine falls on all alike. */
function inTurns(rounds, timings) {
  const samples = Array.from({ length: rounds }, () => timings.map((time) => time()));
  return timings.map((_, side) => median(samples.map((round) => round[side])));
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

const [goCold, wadiCold] = inTurns(11, [["go", peer], ["wadi", pkg]].map((words) => () => runFresh("cold-start.mjs", words)));
const [go, wadi] = [await loadGo(peer), await loadWadi(pkg)];
const rows = Object.entries(workloads).map(([name, scenario]) => {
  const text = JSON.stringify(scenario);
  if (wadi(text) !== go(text)) throw new Error(`${name}: the outputs differ`);
  const natively = () => Number(execFileSync(`${peer}/peer`, { input: text }));
  const [wasm, native, ours] = inTurns(7, [() => warm(go, text), natively, () => warm(wadi, text)]);
  return [name, { "Go wasm ms": wasm, "Wadi ms": ours, "x Go wasm": wasm / ours, "Go native ms": native, "x Go native": native / ours }];
});
printTable([["cold start", { "Go wasm ms": goCold, "Wadi ms": wadiCold, "x Go wasm": goCold / wadiCold }], ...rows]);
const worst = (column) => Math.min(...rows.map(([, row]) => row[column]));
console.log(JSON.stringify(rounded({ cold: goCold / wadiCold, wasm: worst("x Go wasm"), native: worst("x Go native") })));
process.exit(0);
