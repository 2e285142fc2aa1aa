import assert from "node:assert/strict";
import { test } from "node:test";

import { Wadi, becomes, eventually, example, link, newContext, nomadVariable, open, template } from "./harness.js";

// Characters of two, three and four bytes stand before everything that is pointed at.
const WIDE = "é世🌍 ";
const WITH = `${WIDE}{{ with nomadVar "nomad/jobs/example" }}`;
const stores = { consul: { kv: { greeting: "grüß dich", unused: "x" } }, ...nomadVariable({ csv: "a,b,c" }) };

test("hover shows each stage's type and value, and a function's help", async (t) => {
  const wadi = await open(t, template(`${WITH}{{ .csv.Value | split "," | len }}{{ end }}`, { stores }));
  await wadi.pointAt("split", wadi.source);
  const tip = wadi.page.getByRole("tooltip");
  await becomes(() => tip.innerText(), /split[^]*\.csv\.Value\s+string\s+"?a,b,c[^]*\[\]string[^]*int\s+3/);

  await wadi.page.mouse.move(0, 0);
  await becomes(() => tip.count(), 0);
  await wadi.editor.press("ControlOrMeta+End");
  for (let step = 0; step < "en }}{{ end }}".length; step++) await wadi.page.keyboard.press("ArrowLeft");
  await wadi.page.keyboard.press("ControlOrMeta+i");
  await becomes(() => tip.locator(".signature").innerText(), /len/);
});

test("completion offers functions, store paths and the fields that a value has", async (t) => {
  const wadi = await open(t, template(WIDE, { stores }));
  await wadi.editor.press("ControlOrMeta+End");
  const steps = [
    ["{{ with nomadVa", "nomadVar"],
    [' "nomad/j', "nomad/jobs/example"],
    ['" }}{{ .c', "csv"],
    [".Val", "Value"],
  ];
  for (const [typed, choice] of steps) {
    await wadi.type(typed);
    await wadi.page.locator(".cm-completionLabel").getByText(new RegExp(`^\\.?${choice}$`)).click();
  }
  await wadi.type(" }}{{ end }}");
  await becomes(wadi.sourceText, `${WITH}{{ .csv.Value }}{{ end }}`);
  await becomes(wadi.outputText, `${WIDE}a,b,c`);
});

test("the passes show what was asked for, and where one died", async (t) => {
  const wadi = await open(t, template('{{ key "greeting" }}', { stores }));
  await wadi.tab("Passes", wadi.output);
  const text = () => wadi.output.innerText();
  await becomes(text, /Pass 1[^]*kv\.block\(greeting\)\s+not fetched yet[^]*Pass 2[^]*received\s+"?grüß dich/);
  await wadi.paste('{{ $v := nomadVar "nomad/jobs/example" }}{{ $v.csv }}');
  await becomes(text, /Pass 1\s+died[^]*nil pointer/);
});

test("entries are marked read, unread or missing", async (t) => {
  const wadi = await open(t, template('{{ key "greeting" }}{{ key "absent" }}', { stores }));
  await becomes(() => wadi.stores.locator(".mark").allInnerTexts(), ["read", "unread"]);
  await becomes(() => wadi.stores.getByRole("listitem").innerText(), /missing\s+kv\.block\(absent\)/);
});

test("output is traced to its action and entry, and back", async (t) => {
  const wadi = await open(t, template(`${WIDE}{{ key "greeting" }} and {{ "plain" }}`, { stores }));
  const traced = () => Promise.all([wadi.marked("traced", wadi.source), wadi.marked("traced", wadi.output)]);

  await wadi.pointAt("dich", wadi.output);
  await eventually(async () => assert.match((await traced())[0], /^(\{\{ )?key "greeting"( \}\})?$/));
  assert.match(await wadi.entry("greeting").getAttribute("class"), /traced/);
  assert.match(await wadi.output.innerText(), /Written by main\.tpl:1 from Consul key greeting/);

  await wadi.pointAt("plain", wadi.source);
  await becomes(async () => (await traced())[1], "plain");
  await wadi.entry("greeting").hover();
  await becomes(async () => (await traced())[1], "grüß dich");
});

test("whitespace can be shown", async (t) => {
  const wadi = await open(t, template("a \tb\n"));
  const marks = () => wadi.output.locator(".cm-highlightSpace, .cm-highlightTab, .ends-in-newline").count();
  assert.equal(await marks(), 0);
  await wadi.click("Whitespace");
  await becomes(marks, 3);
});

test("one click creates all the data that a pasted template reads, and one undo removes it", async (t) => {
  const wadi = await open(t, template(""));
  await wadi.paste(`{{ key "a/b" }} ${WITH}{{ .colour }}{{ end }} {{ with secret "secret/data/db" }}{{ .Data.data.user }}{{ end }}`);
  await wadi.click("Create missing data", wadi.problems);
  await becomes(wadi.verdict, "Rendered");
  assert.doesNotMatch(await wadi.outputText(), /no value/);
  await wadi.tab("Vault");
  await wadi.field("Value of user").fill("ada");
  await becomes(wadi.outputText, / ada$/);
  await wadi.click("Undo");
  await wadi.click("Undo");
  await becomes(() => wadi.stores.getByRole("textbox").count(), 0);
});

test("when the script for completion fails to load, the editor says so and gets it later", async (t) => {
  const page = await (await newContext(t)).newPage();
  await page.route(/aids\.js/, (route) => route.abort());
  await page.goto(link(template("")));
  const wadi = new Wadi(page);
  await becomes(() => wadi.source.getByRole("alert").innerText(), /Completion, hover and search could not be loaded/);
  await page.unroute(/aids\.js/);
  await becomes(() => wadi.source.getByRole("alert").count(), 0);
  await wadi.editor.focus();
  await wadi.type("{{ toUp");
  await page.getByRole("option", { name: /^toUpper/ }).waitFor();
});

test("the function search finds words however they are joined", async (t) => {
  const wadi = await open(t);
  await wadi.click("Functions");
  await wadi.type("uppercase");
  await becomes(async () => (await wadi.dialog.getByRole("heading", { level: 3 }).allInnerTexts()).slice(0, 5).includes("toUpper"), true);
});

test("Passes and Environment say that a bad env file kills the task", async (t) => {
  const wadi = await open(t, template("no assignment", { options: { env: true } }));
  await wadi.tab("Passes", wadi.output);
  await becomes(() => wadi.output.innerText(), /Pass 1\s+written, but it kills the task/);
  await wadi.tab("Environment", wadi.output);
  await becomes(() => wadi.output.innerText(), /never starts/);

  const blocked = await open(t, example("job-no-vault-block"));
  await blocked.tab("Environment", blocked.output);
  await becomes(() => blocked.output.innerText(), /never starts/);
});

test("Output remembers its chosen file", async (t) => {
  const wadi = await open(t, example("job-two-tasks"));
  const last = wadi.output.getByRole("navigation").getByRole("button").last();
  await last.click();
  await wadi.tab("Passes", wadi.output);
  await wadi.tab("Files", wadi.output);
  await becomes(() => last.getAttribute("aria-current"), "true");
});

test("a read that is answered with 403 is called refused, and creating data is offered only where it helps", async (t) => {
  const wadi = await open(t, example("job-no-vault-block"));
  await becomes(() => wadi.stores.getByRole("listitem").innerText(), /refused\s+vault\.read/);
  await wadi.tab("Passes", wadi.output);
  await becomes(() => wadi.output.innerText(), /refused/);
  assert.doesNotMatch(await wadi.page.getByRole("main").innerText(), /\bmissing\b/);
});

test("completion in the middle of a word replaces all of it", async (t) => {
  const wadi = await open(t, template('{{ "a" | toUxyz }}'));
  await wadi.editor.press("ControlOrMeta+End");
  for (let step = 0; step < "xyz }}".length; step++) await wadi.page.keyboard.press("ArrowLeft");
  await wadi.type("p");
  await wadi.page.locator(".cm-completionLabel").getByText(/^toUpper$/).click();
  await becomes(wadi.sourceText, '{{ "a" | toUpper }}');
});

test("missing data is created where only a service or a prefix is read", async (t) => {
  const wadi = await open(t, template('{{ range service "web" }}s{{ end }} {{ range ls "app" }}k{{ end }}'));
  await wadi.click("Create missing data", wadi.problems);
  await becomes(wadi.outputText, /^s+ k+$/);
  await becomes(() => wadi.page.getByRole("button", { name: "Create missing data" }).count(), 0);
});
