import assert from "node:assert/strict";
import { test } from "node:test";

import { audit, becomes, example, open, scenarioIn, template } from "./harness.js";

const LEVEL = template('level = {{ key "level" }}\nname = shop\n', { stores: { consul: { kv: { level: "info", other: "a" } } } });

const outcome = (wadi) => () => wadi.output.innerText();
const lines = (wadi, tag) => () => wadi.output.locator(tag).allTextContents();
const chips = (wadi) => () => wadi.stores.locator(".strip [aria-pressed]").allTextContents();

async function retype(wadi, field, text) {
  await field.focus();
  await wadi.page.keyboard.press("ControlOrMeta+A");
  await wadi.type(text);
}

async function shared(wadi) {
  await wadi.click("Share");
  const link = await wadi.copy("Copy link");
  await wadi.page.keyboard.press("Escape");
  return scenarioIn(link);
}

test("a step is edited in the forms, and kept as a small patch", async (t) => {
  const wadi = await open(t, LEVEL);
  assert.deepEqual(await chips(wadi)(), []);
  await wadi.click("Change the data");
  await becomes(() => wadi.page.evaluate(() => document.activeElement.textContent), "Step 1");
  await retype(wadi, wadi.field("Value of level"), "debug");
  await retype(wadi, wadi.field("Name of step"), "Louder logs");
  await wadi.click("Delete key other");

  await becomes(lines(wadi, "ins"), ["level = debug\n"]);
  await becomes(lines(wadi, "del"), ["level = info\n"]);
  await becomes(outcome(wadi), /main restarts about 5 to 10 s later, because local\/out changed/);
  await becomes(() => wadi.entry("level").locator(".mark").innerText(), "changed");
  await becomes(() => wadi.stores.getByRole("list", { name: "Deleted entries" }).innerText(), /Consul key other/);
  await audit(wadi.page, "with a step chosen");
  const patch = [{ op: "replace", path: "/stores/consul/kv/level", value: "debug" }, { op: "remove", path: "/stores/consul/kv/other" }];
  assert.deepEqual(await shared(wadi), { ...LEVEL, steps: [{ title: "Louder logs", patch }] });

  await wadi.click("At start");
  await becomes(() => wadi.field("Value of level").inputValue(), "info");
  await becomes(wadi.outputText, /level = info/);
});

test("a step is removed, brought back by undo, and kept in the draft", async (t) => {
  const wadi = await open(t, example("steps-silent"));
  await wadi.click("2. A typo");
  await becomes(wadi.verdict, "Files would freeze");
  await wadi.click("Remove this step");
  await becomes(chips(wadi), ["At start", "1. A key is deleted", "2. The typo is mended"]);
  await becomes(lines(wadi, "ins"), ["workers = 8\n"]);
  await wadi.page.keyboard.press("ControlOrMeta+Z");
  await becomes(wadi.verdict, "Files would freeze");
  await retype(wadi, wadi.field("Name of step"), "A comma");
  await wadi.page.reload();
  await becomes(chips(wadi), ["At start", "1. A key is deleted", "2. A comma", "3. The typo is mended"]);
});

test("a step's problem leads to it, and the settings choose what a change does", async (t) => {
  const wadi = await open(t, example("steps-silent"));
  await wadi.click("After step 2", wadi.problems);
  await becomes(wadi.problemsText, /^[^]*?stops all of the task's templates[^]*keeps its old value/);
  await wadi.tab("Settings");
  const mode = wadi.stores.getByRole("combobox", { name: "change_mode" });
  await mode.selectOption("signal");
  await becomes(wadi.verdict, "Task would be killed");
  await wadi.click("3. The typo is mended");
  await becomes(outcome(wadi), /never reached/);
  await wadi.click("2. A typo");
  await wadi.click("Remove this step");
  await retype(wadi, wadi.field("change_signal"), "SIGUSR1");
  await becomes(outcome(wadi), /main gets SIGUSR1/);
});

test("an accident becomes a step", async (t) => {
  const wadi = await open(t, example("job-two-tasks"));
  await wadi.click("What if");
  await becomes(() => wadi.dialog.locator(".badge").allInnerTexts(), ["killed", "stale", "restarted", "restarted", "restarted"]);
  await audit(wadi.page, "with the accidents on show");
  await wadi.click("The secret secret/shop is deleted", wadi.dialog);
  await becomes(wadi.verdict, "Task would be killed");
  await becomes(outcome(wadi), /lease runs out[^]*proxy is killed too/);
  await becomes(chips(wadi), ["At start", "1. The secret secret/shop is deleted"]);
});

test("a secret that only a step holds is listed and masked when shared", async (t) => {
  const wadi = await open(t, example("steps-reload"));
  await wadi.click("Change the data");
  await wadi.tab("Nomad");
  await wadi.click("Add variable");
  await wadi.click("Add item");
  await wadi.type("token\thunter2");
  await wadi.click("Share");
  await becomes(() => wadi.dialog.innerText(), /Nomad variables\s+nomad\/jobs\/example[^]*behaves alike/);
  const report = await wadi.copy("Copy as bug report");
  assert.match(report, /### Step 2: `The password is rotated`[^]*`worker` restarts/);
  const all = report + JSON.stringify(scenarioIn(await wadi.copy("Copy link")));
  assert.match(all, /"token":"xxxxxx1"/);
  assert.doesNotMatch(all, /hunter2|battery|horse/);
});
