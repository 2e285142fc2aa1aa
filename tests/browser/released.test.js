// The samples were written by the page of release 0.1.0, and must open whole in every later one.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { SITE, becomes, open } from "./harness.js";

const sample = (name) => readFileSync(`crates/wadi-scenario/tests/released/${name}`, "utf8");
const OUTPUTS = {
  Template: /^NAME=42\nPASSWORD=correct-horse\nRATE=1\.10\nZONES=eu,us\nREST="teal hello 2031 hi"\n$/,
  Job: /Corner Shop\nlisten +=\s:21000\nlog_level = debug/,
  Pack: /count = 3[^]*regions += eu-west us-east\n +currency = CHF/,
};

async function saved(wadi) {
  await wadi.click("Drafts");
  return JSON.parse((await wadi.download("Save to a file")).text);
}

for (const [name, output] of Object.entries(OUTPUTS)) {
  const mode = name.toLowerCase();
  test(`a released draft, link and file in ${mode} mode open whole`, async (t) => {
    const [draft, file] = [sample(`${mode}.draft.json`), sample(`${mode}.scenario.json`)];
    const wadi = await open(t);
    const isWhole = async () => {
      await becomes(wadi.outputText, output);
      await becomes(wadi.verdict, "Rendered");
      assert.deepEqual(await saved(wadi), JSON.parse(file));
    };
    await wadi.page.evaluate((draft) => localStorage.setItem("wadi-draft:1", draft), draft);
    await wadi.page.reload();
    await isWhole();
    for (const parked of JSON.parse(draft).scenarios.slice(1).map((json) => JSON.parse(json))) {
      await wadi.click(Object.keys(OUTPUTS).find((name) => name.toLowerCase() === parked.mode));
      assert.deepEqual(await saved(wadi), { ...parked, stores: JSON.parse(file).stores });
    }

    await wadi.click("New");
    await wadi.page.goto(sample(`${mode}.link.txt`).replace(/.*#/, `${SITE}#`));
    await isWhole();

    await wadi.click("New");
    await wadi.click("Drafts");
    await wadi.upload("Open a file", { "saved.json": file });
    await isWhole();
  });
}
