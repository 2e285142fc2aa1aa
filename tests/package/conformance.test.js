// The same cases as the native runner, through the wasm build, where `usize` has 32 bits and Go's `int` still 64.
import { test } from "node:test";

import init, { render } from "../../pkg/wadi.js";
import { assertConforms, knownDifferences, suites } from "./cases.js";

await init();

for (const [suite, cases] of suites) {
  test(`${suite} conforms in wasm`, () => {
    for (const { name, scenarioText, expect } of cases.filter(({ name }) => !(name in knownDifferences))) {
      assertConforms(name, expect, render(scenarioText));
    }
  });
}
