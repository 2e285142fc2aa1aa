// The same cases as the native runner, through the wasm build, where `usize` has 32 bits and Go's `int` still 64.
import assert from "node:assert/strict";
import { test } from "node:test";

import init, { render } from "../../pkg/wadi.js";
import { knownDifferences, suites } from "./cases.js";

await init();

function assertConforms(name, expected, report) {
  assert.equal(report.status, expected.status, `${name}: ${report.message}`);
  for (const field of ["files", "env", "missing"].filter((field) => field in expected)) {
    assert.deepEqual(report[field], expected[field], name);
  }
  for (const [job, inner] of Object.entries(expected.jobs ?? {})) {
    assertConforms(`${name} ${job}`, inner, report.jobs[job]);
  }
  const message = expected.message ?? "";
  const isOnSameLine = (found) => found.severity === "error" && message.startsWith(`${found.file}:${found.line},`);
  const isRejectedAlike = expected.status === "invalid" && report.diagnostics.some(isOnSameLine);
  assert.ok((report.message ?? "").includes(message) || isRejectedAlike, `${name}: ${report.message}`);
}

for (const [suite, cases] of suites) {
  test(`${suite} conforms in wasm`, () => {
    for (const { name, scenarioText, expect } of cases.filter(({ name }) => !(name in knownDifferences))) {
      assertConforms(name, expect, render(scenarioText));
    }
  });
}
