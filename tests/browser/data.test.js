import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";

import { becomes, nomadVariable, open, template } from "./harness.js";

const RECORDED = "crates/wadi-stores/tests/stores/recorded";
const recorded = (name) => readFileSync(`${RECORDED}/${name}`, "utf8");
const consulExport = (keys) => JSON.stringify(Object.entries(keys).map(([key, text]) => ({ key, flags: 0, value: btoa(text) })), null, 2);
const alert = (within) => () => within.getByRole("alert").innerText();

async function paste(wadi, text) {
  await wadi.click("Import", wadi.stores);
  await wadi.field("Data to import").fill(text);
}

/** Imports what the dialog holds, and gives the scenario that results. */
async function importAndSave(wadi) {
  await wadi.click("Import", wadi.dialog);
  await wadi.click("Drafts");
  return JSON.parse((await wadi.download("Save to a file")).text);
}

test("pasted data is previewed, imported and undone", async (t) => {
  const stores = { consul: { kv: { "a/old": "1", "a/same": "2" } } };
  const wadi = await open(t, template('{{ range ls "a" }}{{ .Key }}={{ .Value }};{{ end }}', { stores }));
  await paste(wadi, consulExport({ "a/new": "3", "a/old": "4", "a/same": "2" }));
  await becomes(() => wadi.dialog.innerText(), /consul kv export[^]*replaced\s+Consul key a\/old\s+added\s+Consul key a\/new\s+unchanged/);
  assert.equal(await wadi.outputText(), "old=1;same=2;");
  await wadi.click("Import", wadi.dialog);
  await becomes(wadi.outputText, "new=3;old=4;same=2;");
  assert.match(await wadi.notice(), /Imported: 1 replaced, 1 added, 1 unchanged/);
  await wadi.click("Undo this");
  await becomes(wadi.outputText, "old=1;same=2;");
});

test("dropped files are imported together, once Vault's reply has its path", async (t) => {
  const wadi = await open(t, template('{{ env "A" }} {{ with secret "kv/data/app" }}{{ .Data.metadata.version }}{{ end }}'));
  const dataTransfer = await wadi.page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const [name, text] of files) transfer.items.add(new File([text], name));
    return transfer;
  }, [[".env", "export A='b c'\n"], ["reply.json", recorded("vault-api-kv2.json")]]);
  await wadi.stores.getByRole("tabpanel").dispatchEvent("drop", { dataTransfer });
  const path = wadi.dialog.getByRole("textbox", { name: /^Vault path/ });
  await path.waitFor();
  assert.ok(await wadi.dialog.getByRole("button", { name: "Import" }).isDisabled());
  await path.pressSequentially("kv/app");
  await wadi.dialog.getByText("Vault secret kv/app", { exact: true }).waitFor();
  await wadi.click("Import", wadi.dialog);
  await becomes(wadi.outputText, `b c ${JSON.parse(recorded("vault-api-kv2.json")).data.metadata.version}`);
});

test("every recorded reply imports alike with a byte order mark, CRLF and blank lines", async (t) => {
  const wadi = await open(t, template(""));
  const clean = readdirSync(RECORDED).map((name) => [name, recorded(name)]).concat([["app.env", '# a\nA=1\nB="x y"\n']]);
  const scenarios = [];
  for (const save of [(text) => text, (text) => `\uFEFF\r\n${text.replaceAll("\n", "\r\n\r\n")}`]) {
    await wadi.click("Import", wadi.stores);
    await wadi.upload("Choose files", Object.fromEntries(clean.map(([name, text]) => [name, save(text)])));
    for (const [name] of clean.filter(([name]) => name.startsWith("vault"))) {
      await wadi.dialog.getByRole("group", { name, exact: true }).getByRole("textbox").fill(`${name.replace(".json", "")}/app`);
    }
    await becomes(() => wadi.dialog.getByRole("group").filter({ has: wadi.page.getByRole("listitem") }).count(), clean.length);
    scenarios.push(await importAndSave(wadi));
    await wadi.click("Undo");
  }
  assert.deepEqual(scenarios[1], scenarios[0]);
  assert.deepEqual([scenarios[0].env, Object.keys(scenarios[0].stores)], [{ A: "1", B: "x y" }, ["consul", "vault", "nomad"]]);
});

test("data that cannot be imported says why and where, and changes nothing", async (t) => {
  const wadi = await open(t, template(""));
  await paste(wadi, '[\n{"key": "🌵", "value": "not base64!"}]');
  await becomes(alert(wadi.dialog), /^bad base64\s+line 2, column \d+/);
  assert.ok(await wadi.dialog.getByRole("button", { name: "Import" }).isDisabled());
  await wadi.click("Show");
  assert.match(await wadi.field("Data to import").evaluate((it) => it.value.slice(it.selectionStart, it.selectionEnd)), /^"?not base64!"?$/);
  await wadi.upload("Choose files", { "export.json": Buffer.from(`\uFEFF${consulExport({ a: "1" })}`, "utf16le") });
  await becomes(alert(wadi.dialog), /not UTF-8 text: export\.json/);
});

test("the wire view is edited, and bad base64 is a typed error in place", async (t) => {
  const text = '{{ range ls "a" }}{{ .Key }}={{ .Value }}{{ end }} {{ with nomadVar "nomad/jobs/example" }}{{ .n }}{{ end }}';
  const wadi = await open(t, template(text, { stores: { consul: { kv: { "a/k": "Tim" } }, ...nomadVariable({ n: "one" }) } }));
  await wadi.click("On the wire");
  const reply = wadi.field("Reply");
  const original = await reply.inputValue();
  await reply.fill(original.replace("VGlt", "VG*t"));
  await becomes(alert(wadi.entry("a/k")), /^bad base64\s+line \d+, column \d+/);
  assert.deepEqual([await wadi.outputText(), await reply.inputValue()], ["k=Tim one", original.replace("VGlt", "VG*t")]);
  await reply.fill(original.replace("VGlt", btoa("Ann")));
  await becomes(wadi.outputText, "k=Ann one");
  assert.equal(await wadi.stores.getByRole("alert").count(), 0);
  await wadi.click("Undo");
  await becomes(() => reply.inputValue(), original);

  await reply.evaluate((it, at) => (it.focus(), it.setSelectionRange(at, at)), original.indexOf("a/k") + 3);
  await wadi.page.keyboard.type("eyword", { delay: 15 });
  await becomes(wadi.outputText, "keyword=Tim one");

  await wadi.tab("Nomad");
  await reply.fill((await reply.inputValue()).replace('"one"', '"two"'));
  await becomes(wadi.outputText, "keyword=Tim two");
});

test("an export imports again to the same stores", async (t) => {
  const stores = { consul: { kv: { a: "größe" } }, ...nomadVariable({ n: "${one}" }) };
  const scenario = template("", { stores, env: { A: "it's #1" } });
  const wadi = await open(t, scenario);
  await wadi.click("Export");
  const files = {};
  for (const label of ["Consul keys (consul kv export)", "Nomad variable (nomad var get -out=hcl)", "Environment (.env)"]) {
    await wadi.dialog.getByRole("combobox", { name: "Format" }).selectOption({ label });
    const { name, text } = await wadi.download("Save");
    files[name] = text;
  }
  assert.deepEqual(JSON.parse(files["consul-kv-export.json"]), [{ key: "a", flags: 0, value: "Z3LDtsOfZQ==" }]);

  const empty = await open(t, template(""));
  await empty.click("Import");
  await empty.upload("Choose files", files);
  assert.deepEqual(await importAndSave(empty), scenario);
});

test("the Import button stays in view under a long preview, and a Vault path may be a URL", async (t) => {
  const wadi = await open(t, template('{{ secrets "secret/metadata/team" | len }}'), { viewport: { width: 1280, height: 600 } });
  await paste(wadi, JSON.stringify(Array.from({ length: 60 }, (_, index) => `app${index}`)));
  await wadi.dialog.getByRole("textbox", { name: /^Vault path/ }).pressSequentially("https://vault.example.com:8200/v1/secret/metadata/team");
  await wadi.dialog.getByText("Vault secret secret/team/app0", { exact: true }).waitFor();
  const { y, height } = await wadi.dialog.getByRole("button", { name: "Import" }).boundingBox();
  assert.ok(y + height <= 570, `the button ends at ${y + height}`);
  await wadi.click("Import", wadi.dialog);
  await becomes(wadi.outputText, "60");
});
