import assert from "node:assert/strict";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { becomes, example, open } from "./harness.js";

const { files: STARTER } = example("starter-pack");

function pack(variables, text, rest = {}) {
  const files = { "metadata.hcl": STARTER["metadata.hcl"], "variables.hcl": variables, "templates/a.nomad.tpl": text };
  return { version: 1, mode: "pack", files, ...rest };
}

const typed = (type) => `variable "x" {\n  type = ${type}\n}\n`;

test("changing a variable's type converts the same stored string differently", async (t) => {
  const stores = { consul: { kv: { "shop/x": '{"cpu": 250}' } } };
  const text = '[[ var "x" . | kindOf ]] [[ var "x" . | toJson ]]';
  const wadi = await open(t, pack(typed("string"), text, { stores, var_sources: ["consul:///shop"] }));
  await becomes(wadi.outputText, 'string "{\\"cpu\\": 250}"');
  await wadi.click("variables.hcl", wadi.source);
  await wadi.paste(typed("map(number)"));
  await becomes(wadi.outputText, 'map {"cpu":250}');

  await wadi.paste(typed("number"));
  await becomes(wadi.verdict, /^Pack would/);
  await wadi.tab("Settings");
  await wadi.problems.getByRole("button", { name: "Consul key shop/x", exact: true }).first().click();
  await wadi.field("Value of shop/x").fill("250");
  await becomes(wadi.outputText, /^(int|float)\w* 250$/);
});

test("the Variables view shows every layer and the winner, and sources can be reordered", async (t) => {
  const wadi = await open(t);
  await wadi.openExample("Variables from three stores");
  await wadi.tab("Variables", wadi.output);
  const currency = wadi.output.getByRole("group", { name: "currency" });
  await becomes(() => currency.innerText(), /USD[^]*GBP[^]*EUR/);
  const winner = () => currency.locator(".won").innerText();
  await becomes(winner, /vault:[^]*EUR/);

  await wadi.tab("Variables");
  await wadi.click("Move vault:///secret/shop up");
  await becomes(winner, /consul:[^]*R0JQ[^]*GBP/);
  await wadi.field("currency").fill("CHF");
  await becomes(winner, /CHF/);

  await wadi.tab("Files", wadi.output);
  await wadi.click("local/shop.conf", wadi.output);
  await becomes(wadi.outputText, /currency = CHF\nbanner {3}= Open all hours/);
});

test("files are added, renamed and deleted in the tree", async (t) => {
  const wadi = await open(t, pack("", "# [[ template \"hello\" . ]]"));
  const tree = () => wadi.source.getByRole("navigation").getByRole("button").allInnerTexts();
  await wadi.click("Add file");
  await wadi.type("../outside");
  await becomes(() => wadi.dialog.getByRole("alert").innerText(), /relative path/);
  await wadi.field("Path", wadi.dialog).fill("templates/_helpers.tpl");
  await wadi.click("Add");
  await wadi.paste('[[ define "hello" ]]hi[[ end ]]');
  await becomes(wadi.outputText, "# hi");

  await wadi.click("Rename file");
  await wadi.field("Path", wadi.dialog).fill("templates/_greetings.tpl");
  await wadi.click("Rename");
  await becomes(tree, ["metadata.hcl", "variables.hcl", "_greetings.tpl", "a.nomad.tpl"]);
  await wadi.click("Delete file");
  await becomes(wadi.verdict, "Pack would fail");
  await wadi.click("Undo this");
  await becomes(wadi.outputText, "# hi");
});

async function packFolder(t) {
  const folder = await mkdtemp(join(tmpdir(), "wadi-pack-"));
  t.after(() => rm(folder, { recursive: true }));
  for (const [path, content] of Object.entries({ ...STARTER, "logo.png": Buffer.from([0xff, 0]), ".git/HEAD": "x" })) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), content);
  }
  return folder;
}

test("dropping a pack's folder opens it", async (t) => {
  const wadi = await open(t);
  const data = { items: [], files: [await packFolder(t)], dragOperationsMask: 1 };
  const devtools = await wadi.page.context().newCDPSession(wadi.page);
  const position = await wadi.positionOf("name", wadi.source);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await devtools.send("Input.dispatchDragEvent", { type, data, ...position });
  }
  await becomes(wadi.outputText, /^job "shop"/);
  assert.match(await wadi.notice(), /Opened 3 files\. Left out.*logo\.png/);
  await wadi.click("Undo");
  await becomes(wadi.outputText, /Corner Shop/);
});

test("choosing a pack's folder opens it", async (t) => {
  const wadi = await open(t, pack("", "# old"));
  const choosing = wadi.page.waitForEvent("filechooser");
  await wadi.click("Open a pack's folder");
  await (await choosing).setFiles(await packFolder(t));
  await becomes(wadi.outputText, /^job "shop"/);
});

test("the views of a rejected pack's variables say nothing false", async (t) => {
  const variables = 'variable "n" {\n type = number\n default = 1\n}\nvariable "s" {\n default = "hi"\n}\n';
  const wadi = await open(t, pack(variables, "# a", { env: { NOMAD_PACK_VAR_n: "x" } }));
  await wadi.tab("Variables");
  await wadi.tab("Variables", wadi.output);
  await becomes(() => wadi.output.getByRole("group", { name: "n", exact: true }).innerText(), /No layer wins[^]*fits\s+default[^]*refused\s+NOMAD_PACK_VAR_n/);
  assert.doesNotMatch(await wadi.output.innerText(), /overridden|"hi"/);
  assert.match(await wadi.stores.innerText(), /environment: refused/);
  assert.equal(await wadi.field("s").getAttribute("placeholder"), "hi");

  await wadi.click("variables.hcl", wadi.source);
  await wadi.paste(typed("strin"));
  await becomes(() => wadi.output.innerText(), /rejected before any variable had a value/);
});

test("a pack's headings name the job", async (t) => {
  const wadi = await open(t, example("pack-sources"));
  for (const tab of ["Environment", "Passes"]) {
    await wadi.tab(tab, wadi.output);
    await becomes(() => wadi.output.getByRole("heading", { level: 3 }).last().innerText(), /^shop \/ /);
  }
});
