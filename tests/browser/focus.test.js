// Answers arrive while a person types, and whatever they add or take away must leave the control in use as it is.
import assert from "node:assert/strict";
import { test } from "node:test";

import { becomes, example, nomadVariable, open, template } from "./harness.js";

const hasFocus = (control) => control.evaluate((it) => it === document.activeElement);

test("a reply keeps the cursor while it is refused and then accepted", async (t) => {
  const wadi = await open(t, template('{{ key "k" }}', { stores: { consul: { kv: { k: "Tim" } } } }));
  await wadi.click("On the wire");
  await wadi.field("Reply").evaluate((it) => {
    it.focus();
    it.selectionStart = it.selectionEnd = it.value.indexOf("VGlt") + 4;
  });
  await wadi.type("b");
  await wadi.stores.getByRole("alert").waitFor();
  await wadi.type("Xk=");
  await becomes(wadi.outputText, "Timmy");
  assert.ok(await hasFocus(wadi.field("Reply")));
});

test("the keyboard goes through the formats of an export, and returns to the button", async (t) => {
  const stores = { consul: { kv: { a: "1", b: "2" } }, ...nomadVariable({ n: "1" }) };
  const wadi = await open(t, template("", { stores }));
  await wadi.click("Export");
  const format = wadi.dialog.getByRole("combobox", { name: "Format" });
  await format.focus();
  for (let position = 1; position < (await format.getByRole("option").count()); position++) {
    await wadi.page.keyboard.press("ArrowDown");
    await becomes(() => format.evaluate((it) => it.selectedIndex), position);
  }
  await wadi.page.keyboard.press("Escape");
  await becomes(() => hasFocus(wadi.stores.getByRole("button", { name: "Export" })), true);
});

test("the question before a draft is deleted comes next in the order of tabs", async (t) => {
  const wadi = await open(t);
  await wadi.paste("mine");
  await wadi.click("Drafts");
  for (const name of ["Delete draft", "Clear all drafts"]) {
    const button = wadi.dialog.getByRole("button", { name });
    await button.press("Enter");
    assert.ok(await hasFocus(button), name);
    await wadi.type("\t\t\n");
    await becomes(() => wadi.dialog.getByRole("alert").count(), 0);
  }
});

for (const [mode, scenario] of [["job", example("job-two-tasks")], ["pack", example("pack-sources")]]) {
  test(`the field of a ${mode}'s variable stays while its value is refused`, async (t) => {
    const files = { ...scenario.files };
    files[mode === "job" ? "job.nomad.hcl" : "variables.hcl"] += '\nvariable "zones" {\n type = list(string)\n default = []\n}\n';
    const wadi = await open(t, { ...scenario, files });
    await wadi.tab("Variables");
    await wadi.field("zones").focus();
    await wadi.type('["a');
    await becomes(wadi.verdict, /would be rejected/);
    await wadi.type('"]');
    await becomes(wadi.verdict, "Rendered");
  });
}

test("a -var value stays on show when its name becomes that of a declared variable", async (t) => {
  const wadi = await open(t, example("pack-sources"));
  await wadi.tab("Variables");
  await wadi.stores.getByText("All -var values").click();
  await wadi.click("Add value");
  await wadi.type("currency\tCHF");
  await becomes(wadi.outputText, /currency = CHF/);
});
