import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** What a script of this folder prints as JSON, when it runs in a process of its own. */
export function runFresh(script, words, input) {
  return JSON.parse(execFileSync(process.execPath, [fileURLToPath(new URL(script, import.meta.url)), ...words], { input }));
}

/** The status, time and memory of a first render in a fresh instance. */
export const renderFresh = (scenario) => runFresh("first-render.mjs", [], JSON.stringify(scenario));

export const rounded = (row) => Object.fromEntries(Object.entries(row).map(([column, value]) => [column, Number(value.toPrecision(3))]));

/** Prints pairs of a name and a row of numbers. */
export function printTable(rows) {
  console.table(Object.fromEntries(rows.map(([name, row]) => [name, rounded(row)])));
}
