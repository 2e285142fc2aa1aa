// The recorded cases through the page's own worker, which fetches the rarely needed functions only on demand.
import assert from "node:assert/strict";
import { test } from "node:test";

import { assertConforms, knownDifferences, suites } from "../package/cases.js";
import { open } from "./harness.js";

/** Renders in the page. A worker that has fetched the other module is replaced, so that every case meets the seam. */
async function renderAll([script, scenarios]) {
  const results = [];
  let worker;
  for (const scenario of scenarios) {
    worker ??= new Worker(script, { type: "module" });
    let fetched = false;
    const reply = await new Promise((resolve) => {
      worker.onmessage = ({ data }) => {
        fetched ||= data.kind === "loading";
        if (["done", "failed"].includes(data.kind)) resolve(data);
      };
      worker.postMessage({ method: "render", args: [scenario] });
    });
    results.push({ fetched, ...reply });
    if (fetched) worker = worker.terminate();
  }
  return JSON.stringify(results);
}

test("every recorded case conforms in the worker, and few need the module of rare functions", async (t) => {
  const { page } = await open(t);
  const cases = suites.flatMap(([, cases]) => cases).filter(({ name }) => !(name in knownDifferences));
  const scenarios = cases.map(({ scenarioText }) => scenarioText);
  const results = JSON.parse(await page.evaluate(renderAll, [page.workers()[0].url(), scenarios]));
  for (const [index, { name, expect }] of cases.entries()) {
    assert.equal(results[index].kind, "done", `${name}: ${results[index].reason}`);
    assertConforms(name, expect, results[index].value);
  }
  const late = results.filter(({ fetched }) => fetched).length;
  assert.ok(late > 0 && late < cases.length / 20, `${late} cases needed it`);
});
