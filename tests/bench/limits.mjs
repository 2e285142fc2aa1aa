// How long each hostile scenario takes to be refused, in a cold wasm instance and by the command.
import { spawnSync } from "node:child_process";

import { hostile } from "../package/hostile.js";
import { printTable, renderFresh } from "./measuring.mjs";

/** The shell's limit on address space ends the command if it ever asks for 1 GB. */
function natively(scenario) {
  const start = performance.now();
  const line = "ulimit -v 1000000; exec target/release/wadi render --json -";
  const { stdout } = spawnSync("sh", ["-c", line], { input: JSON.stringify(scenario), maxBuffer: Infinity });
  return { ms: performance.now() - start, status: JSON.parse(stdout).status };
}

const rows = Object.entries(hostile).map(([name, scenario]) => {
  const [wasm, native] = [renderFresh(scenario), natively(scenario)];
  if (wasm.status !== "unknown" || native.status !== "unknown") throw new Error(`${name}: ${wasm.status}, ${native.status}`);
  return [name, { "wasm ms": wasm.ms, "wasm MB": wasm.megabytes, "native ms": native.ms }];
});
printTable(rows);
