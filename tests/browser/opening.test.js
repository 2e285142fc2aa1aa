import assert from "node:assert/strict";
import { test } from "node:test";

import { onDisk } from "./folders.js";
import { becomes, example, job, open, scenarioIn, template } from "./harness.js";

const { files: PACK } = example("starter-pack");
const REPLY = JSON.stringify({ request_id: "1", data: { data: { password: "plum" }, metadata: { version: 1 } } });

function jobspec(name, data = `"${name}"`, before = "") {
  const task = `driver = "docker"\nconfig {\nimage = "x"\n}\ntemplate {\ndestination = "local/x"\ndata = ${data}\n}`;
  return `${before}job "${name}" {\ngroup "g" {\ntask "t" {\n${task}\n}\n}\n}\n`;
}

function packIn(folder, name) {
  return Object.fromEntries(Object.entries(PACK).map(([path, text]) => [`${folder}/${path}`, text.replace('= "shop"', `= "${name}"`)]));
}

/** Drops the files and folders at the top of the given paths. */
async function drop(t, wadi, files) {
  const path = await onDisk(t, files);
  await wadi.drop([...new Set(Object.keys(files).map((name) => name.split("/")[0]))].map(path));
}

const choose = (wadi, files) => wadi.upload("Open files", files, wadi.source);
const sources = (wadi) => () => wadi.source.getByRole("navigation").getByRole("button").allInnerTexts();
const hasFocus = (control) => () => control.evaluate((it) => it === document.activeElement);

const withVariable = (name) => jobspec(name, '"${var.size}"', 'variable "size" {\ndefault = 1\n}\n');
const WAYS = {
  "a job's file": [job(withVariable("mine"), { vars: { size: "7" } }), /^new$/, (t, wadi) => choose(wadi, { "billing.hcl": jobspec("new") })],
  "a pack's folder": [example("pack-sources"), /^job "new"/, (t, wadi) => drop(t, wadi, packIn("new", "new"))],
  "a template's file": [template("<< 1 >>", { options: { left_delimiter: "<<", right_delimiter: ">>" } }), /^2$/, (t, wadi) => choose(wadi, { "a.tpl": "{{ 2 }}" })],
  "a scenario's file": [template("mine"), /^new$/, (t, wadi) => choose(wadi, { "a.json": JSON.stringify(template("new")) })],
  "a pasted jobspec": [job(withVariable("mine"), { vars: { size: "7" } }), /^new$/, async (t, wadi) => {
    await wadi.click("Template");
    await wadi.paste(jobspec("new"));
    await wadi.click("Switch to Job mode");
  }],
};

for (const [way, [mine, output, openOther]] of Object.entries(WAYS)) {
  test(`${way} opens as a draft of its own, which inherits the stores alone`, async (t) => {
    const wadi = await open(t, mine);
    await wadi.editor.press("ControlOrMeta+End");
    await wadi.type("# typed");
    await openOther(t, wadi);
    await becomes(wadi.outputText, output);
    await wadi.page.reload();
    await becomes(wadi.outputText, output);
    await becomes(wadi.problemsText, /No problems/);

    await wadi.click("Share");
    const { vars, var_sources, options, stores } = scenarioIn(await wadi.copy("Copy link"));
    assert.deepEqual([vars, var_sources, options, stores?.consul], [undefined, undefined, undefined, mine.stores?.consul]);
    await wadi.page.keyboard.press("Escape");
    await wadi.click("Drafts");
    await becomes(() => wadi.dialog.getByRole("listitem").count(), 2);
    await wadi.dialog.getByRole("listitem").filter({ hasText: "from the link" }).getByRole("button").first().click();
    if (mine.mode === "job") await wadi.click("Job");
    await becomes(wadi.sourceText, /# typed$/);
  });
}

test("several jobs, or a folder of two packs, give a choice", async (t) => {
  const wadi = await open(t, job(jobspec("old")));
  await choose(wadi, { "a.nomad": jobspec("a"), "b.nomad": jobspec("b") });
  await wadi.dialog.getByRole("button", { name: /^a\.nomad/ }).waitFor();
  await wadi.type("\t\n");
  await becomes(wadi.outputText, "b");
  assert.deepEqual(await sources(wadi)(), ["job.nomad.hcl"]);

  await drop(t, wadi, { ...packIn("packs/db", "db"), ...packIn("packs/web", "web") });
  await wadi.dialog.getByRole("button", { name: /^packs\/web/ }).click();
  await becomes(wadi.outputText, /^job "web"/);
  assert.deepEqual(await sources(wadi)(), ["metadata.hcl", "variables.hcl", "shop.nomad.tpl"]);
});

test("a file lies where the job reads it, however it came", async (t) => {
  const reader = jobspec("a", 'file("conf/a.tpl")');
  const wadi = await open(t, job(reader));
  await choose(wadi, { "a.tpl": "added" });
  await becomes(wadi.outputText, "added");
  await choose(wadi, { "a.nomad": reader, "a.tpl": "chosen" });
  await becomes(wadi.outputText, "chosen");
  await drop(t, wadi, { "repo/jobs/a.hcl": reader, "repo/jobs/conf/a.tpl": "dropped" });
  await becomes(wadi.outputText, "dropped");

  await choose(wadi, { "a.tpl": "replaced" });
  await becomes(wadi.outputText, "replaced");
  assert.deepEqual(await sources(wadi)(), ["job.nomad.hcl", "conf/a.tpl"]);
  await wadi.click("Drafts");
  await wadi.dialog.getByRole("button", { name: /from repo\/jobs\/a\.hcl/ }).click();
  await becomes(wadi.outputText, "dropped");
});

test("a var file that comes with its job is offered for use", async (t) => {
  const wadi = await open(t);
  await choose(wadi, { "a.nomad.hcl": withVariable("a"), "dev.hcl": "size = 2\n", "prod.vars": "size = 3\n" });
  await becomes(wadi.outputText, "1");
  await wadi.click("prod.vars", wadi.source);
  await wadi.click("Use as var file");
  await becomes(wadi.outputText, "3");
  assert.equal(await wadi.source.getByRole("status").count(), 0);
});

test("store data dropped on Source is offered for import, and reaches no link unmasked", async (t) => {
  const wadi = await open(t, template('{{ with secret "secret/data/app" }}{{ .Data.data.password }}{{ end }}'));
  await drop(t, wadi, { "reply.json": REPLY });
  await wadi.click("Import into Stores");
  await wadi.dialog.getByRole("textbox", { name: /^Vault path/ }).pressSequentially("secret/app");
  await wadi.click("Import", wadi.dialog);
  await becomes(wadi.outputText, "plum");

  const bad = { ...template(""), stores: { consul: { services: [{ name: "plum", port: "eighty" }] } } };
  await drop(t, wadi, { "saved.json": JSON.stringify(bad, null, 1) });
  await becomes(wadi.notice, /saved\.json was not opened.*"eighty".*line 12/);
  await drop(t, wadi, { "repo/a.nomad": jobspec("a"), "repo/.env": "TOKEN=plum", "repo/cut.json": REPLY.slice(0, -9) });
  await becomes(() => wadi.source.getByRole("status").innerText(), /\.env and 1 more look like store data/);
  await wadi.click("Share");
  assert.doesNotMatch(JSON.stringify(scenarioIn(await wadi.copy("Copy link"))), /plum/);
  await wadi.page.keyboard.press("Escape");

  await wadi.click("Add to Source");
  await becomes(sources(wadi), ["job.nomad.hcl", ".env", "cut.json"]);
});

test("New gives empty stores and the least that renders, in every mode", async (t) => {
  const wadi = await open(t);
  for (const mode of ["Job", "Pack", "Template"]) {
    await wadi.openExample("All three stores");
    await wadi.click(mode);
    await wadi.click("New");
    await becomes(hasFocus(wadi.editor), true);
    await becomes(wadi.outputText, mode === "Template" ? "" : /# Write the template here/);
    await becomes(wadi.problemsText, /No problems/);
    assert.doesNotMatch(await wadi.stores.getByRole("tablist").innerText(), /\d/);
  }
  await wadi.type("first words");
  await becomes(wadi.outputText, "first words");
});

test("the environment of one mode stays out of the others", async (t) => {
  const wadi = await open(t, template('{{ env "NOMAD_PORT_http" }}', { env: { NOMAD_PORT_http: "placeholder" } }));
  await wadi.click("Job");
  await wadi.paste(jobspec("a", '"{{ env `NOMAD_PORT_http` }}"').replace('task "t"', 'network {\nport "http" {\nstatic = 81\n}\n}\n$&'));
  await becomes(wadi.outputText, "81");
});

for (const scenario of [job(jobspec("a")), example("starter-pack")]) {
  test(`among a ${scenario.mode}'s many files the open one is in view, and a double click deletes one`, async (t) => {
    const many = Array.from({ length: 30 }, (_, number) => [`conf/a-rather-long-name-${number}.txt`, ""]);
    const wadi = await open(t, { ...scenario, files: { ...scenario.files, ...Object.fromEntries(many) } });
    const isInView = () =>
      wadi.source.locator("[aria-current]").evaluate((tab) => {
        const { left, right, top, bottom } = tab.getBoundingClientRect();
        return [left + 3, right - 3].every((x) => tab.contains(document.elementFromPoint(x, (top + bottom) / 2)));
      });
    await becomes(isInView, true);
    await wadi.click("Add file");
    await wadi.type("zones/last.txt\n");
    await becomes(hasFocus(wadi.field("Text of zones/last.txt", wadi.source)), true);
    await becomes(isInView, true);
    await wadi.page.setViewportSize({ width: 900, height: 600 });
    await becomes(isInView, true);

    const before = await sources(wadi)();
    await wadi.source.getByRole("button", { name: "Delete file" }).dblclick({ delay: 60 });
    await becomes(sources(wadi), before.slice(0, -1));
    await becomes(isInView, true);
    await wadi.click("Undo this");
    await becomes(sources(wadi), before);
    await wadi.source.getByRole("button", { name: "Delete file" }).press("Enter");
    await becomes(hasFocus(wadi.editor), true);
  });
}

test("a file that a fix creates is opened, ready for typing", async (t) => {
  const wadi = await open(t, job(jobspec("a", 'file("conf/a.tpl")')));
  await wadi.problems.getByRole("button", { name: /^Add the file/ }).click();
  await becomes(hasFocus(wadi.field("Text of conf/a.tpl", wadi.source)), true);
  await wadi.type("typed");
  await becomes(wadi.outputText, /typed$/);
});
