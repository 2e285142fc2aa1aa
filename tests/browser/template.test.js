import assert from "node:assert/strict";
import { test } from "node:test";

import { SITE, audit, becomes, nomadVariable, open, template } from "./harness.js";

const SPLIT = '{{ with nomadVar "nomad/jobs/example" }}{{ .csv | split "," | len }}{{ end }}';

test("the split mistake is typed, explained, fixed, and follows the store", async (t) => {
  const wadi = await open(t);
  await wadi.tab("Nomad");
  await wadi.click("Add item");
  await wadi.type("csv\ta,b,c");
  await wadi.editor.focus();
  await wadi.page.keyboard.press("ControlOrMeta+A");
  await wadi.type(SPLIT);

  await becomes(wadi.verdict, "Task would be killed");
  await becomes(wadi.problemsText, /expected\s+string\s+got\s+\S*NomadVarItem[^]*Nomad would say\s+Template failed/);
  await becomes(() => wadi.marked("cm-lintRange-error", wadi.source), ".csv");

  await wadi.problems.getByRole("button", { name: /\.Value/ }).click();
  await becomes(wadi.outputText, "3");
  await wadi.field("Value of csv").fill("a,b,c,d");
  await becomes(wadi.outputText, "4");
  assert.equal(wadi.page.url(), SITE, "the address holds nothing that was typed");
});

test("a fix is one undo, and can be redone", async (t) => {
  const wadi = await open(t, template(SPLIT, { stores: nomadVariable({ csv: "a,b" }) }));
  await wadi.problems.getByRole("button", { name: /\.Value/ }).click();
  await becomes(wadi.outputText, "2");
  await wadi.page.keyboard.press("ControlOrMeta+Z");
  await becomes(wadi.sourceText, SPLIT);
  await wadi.click("Redo");
  await becomes(wadi.outputText, "2");
});

test("a problem leads to its place, and Nomad's message can be copied", async (t) => {
  const wadi = await open(t, template(`grüß 🌍 ${SPLIT}`, { stores: nomadVariable({ csv: "a,b" }) }));
  await wadi.problems.getByRole("heading", { level: 3 }).first().getByRole("button").click();
  await becomes(() => wadi.page.evaluate(() => String(getSelection())), ".csv");
  await wadi.problems.getByRole("button", { name: "Copy the message" }).first().click();
  await becomes(wadi.clipboard, /^Template failed: .*wrong type for value/);
});

test("a blocked render says what it waits for and creates it", async (t) => {
  const wadi = await open(t, template('[{{ key "app/name" }}]'));
  await becomes(wadi.problemsText, /Waiting for\s+kv\.block\(app\/name\)/);
  await wadi.problems.getByRole("article").getByRole("button", { name: /^(Create|Add) / }).first().click();
  await becomes(wadi.verdict, "Rendered");
  await wadi.page.keyboard.press("ControlOrMeta+A");
  await wadi.type("Tim");
  await becomes(wadi.outputText, "[Tim]");
});

test("CRLF line ends survive editing, underlining and fixing", async (t) => {
  const wadi = await open(t, template("", { stores: nomadVariable({ csv: "a,b" }) }));
  await wadi.paste(`é\r\nb\r\n${SPLIT}`);
  await becomes(() => wadi.marked("cm-lintRange-error", wadi.source), ".csv");
  await wadi.page.keyboard.press("Enter");
  await wadi.type("z");
  await becomes(() => wadi.output.getByText(/^Written before/).count(), 1);
  await wadi.problems.getByRole("button", { name: /\.Value/ }).click();
  await becomes(wadi.verdict, "Rendered");
  await wadi.click("Copy the output");
  await becomes(wadi.clipboard, "é\r\nb\r\n2\r\nz");
});

test("the template block's options apply, and an env file is shown as a table", async (t) => {
  const wadi = await open(t, template('NAME=<< "Tim" >>\n'));
  await wadi.tab("Settings");
  await wadi.field("Left delimiter").fill("<<");
  await wadi.field("Right delimiter").fill(">>");
  await becomes(wadi.outputText, "NAME=Tim\n");
  assert.equal(await wadi.marked("token-delimiter", wadi.source), "<<>>");
  await wadi.stores.getByRole("checkbox", { name: /read the output as environment/ }).check();
  await wadi.tab("Environment", wadi.output);
  await becomes(() => wadi.output.getByRole("cell").allTextContents(), ["NAME", "Tim"]);
});

test("the clock, the seed, the denylist and plugin replies are the scenario's", async (t) => {
  const wadi = await open(t, template('{{ timestamp "2006" }} {{ sprig_randInt 0 1000000000 }} {{ plugin "greet" }}'));
  await becomes(wadi.verdict, "Task would be killed");
  await wadi.tab("Settings");
  await wadi.stores.getByRole("checkbox", { name: /function_denylist/ }).check();
  await wadi.field("Denied functions").fill("writeToFile");
  await becomes(wadi.verdict, "Wadi cannot tell");
  await wadi.click("Add command");
  await wadi.type("greet\thello");
  await wadi.field("Clock").fill("2031-05-06T07:08:09Z");
  await becomes(wadi.outputText, /^2031 \d+ hello$/);
  const before = await wadi.outputText();
  await wadi.field("Random seed").fill("7");
  await becomes(async () => (await wadi.outputText()) === before, false);
});

test("the Functions panel finds a function and opens its example", async (t) => {
  const wadi = await open(t);
  await wadi.click("Functions");
  await wadi.page.getByRole("searchbox", { name: /^Search/ }).fill("toupper");
  const first = wadi.dialog.getByRole("article").first();
  await becomes(() => first.getByRole("heading").innerText(), "toUpper");
  const promised = await first.locator(".result").textContent();
  await wadi.click("Open example of toUpper");
  await becomes(wadi.sourceText, /toUpper/);
  await becomes(wadi.outputText, promised);
});

test("output that is not UTF-8 is shown in base64, and markup stays text", async (t) => {
  const markup = "<img src=x><b>bold</b>";
  const stores = { consul: { kv: { blob: { base64: "/wAB" }, [markup]: markup } } };
  const wadi = await open(t, template('{{ key "blob" }}', { stores }));
  await becomes(wadi.outputText, "/wAB");
  await wadi.paste(`{{ key "${markup}" }}{{ key "${markup}s" }}`);
  await becomes(wadi.problemsText, /<img src=x>/);
  assert.equal(await wadi.page.locator("main img:not(.cm-widgetBuffer), main b").count(), 0);
});

for (const colorScheme of ["light", "dark"]) {
  test(`an action that never ran is dimmed until it runs, in the ${colorScheme} theme`, async (t) => {
    const text = 'grüß {{ if eq 1 2 }}{{ print "rare" }}{{ else }}{{ print "usual" }}{{ end }}';
    const wadi = await open(t, template(text), { colorScheme });
    const dimmed = () => wadi.marked("never-ran", wadi.source);
    await becomes(dimmed, '{{ print "rare" }}');
    const colourOf = (word) => wadi.source.getByText(word, { exact: true }).evaluate((it) => getComputedStyle(it).color);
    assert.notEqual(await colourOf('"rare"'), await colourOf('"usual"'));
    await audit(wadi.page, "a dimmed action");

    await wadi.editor.fill(text.replace("1 2", "1 1"));
    await becomes(dimmed, '{{ print "usual" }}');
  });
}
