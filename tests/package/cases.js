import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";

const FOLDER = new URL("../conformance/", import.meta.url);
const read = (name) => readFileSync(new URL(name, FOLDER), "utf8");

export const knownDifferences = JSON.parse(read("known-differences.json"));

/** The text keeps numbers as they were typed, which JavaScript's own would round. */
function scenarioText(line) {
  const text = line.slice(line.indexOf("{", line.indexOf('"scenario":')));
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"|[{}]/g)) {
    depth += Number(token === "{") - Number(token === "}");
    if (depth === 0) return text.slice(0, index + 1);
  }
}

const parseCase = (line) => ({ ...JSON.parse(line), scenarioText: scenarioText(line) });

export const suites = readdirSync(FOLDER)
  .filter((name) => name.endsWith(".jsonl"))
  .map((name) => [name, read(name).split("\n").filter(Boolean).map(parseCase)]);

export function assertConforms(name, expected, report) {
  assert.equal(report.status, expected.status, `${name}: ${report.message}`);
  for (const field of ["files", "env", "missing", "actions"].filter((field) => field in expected)) {
    assert.deepEqual(report[field], expected[field], name);
  }
  for (const [job, inner] of Object.entries(expected.jobs ?? {})) {
    assertConforms(`${name} ${job}`, inner, report.jobs[job]);
  }
  for (const [index, step] of (expected.steps ?? []).entries()) {
    assertConforms(`${name} step ${index + 1}`, step, report.steps[index]);
  }
  // Wadi stops at the first syntax error, and so does not count the others.
  const message = (expected.message ?? "").replace(/, and \d+ other diagnostic\(s\)$/, "");
  assert.ok((report.message ?? "").includes(message), `${name}: ${report.message}`);
}
