// A form shows what the store holds, however it is typed in and clicked.
import assert from "node:assert/strict";
import { test } from "node:test";

import { becomes, job, nomadVariable, open, template } from "./harness.js";

const UPSTREAMS = '{{ range service "web" }}{{ .Address }}:{{ .Port }};{{ end }}';
const LISTING = '{{ range ls "app" }}{{ .Key }}={{ .Value }};{{ end }}';
const services = (...ports) => ({ consul: { services: ports.map((port, at) => ({ name: "web", id: `web${at}`, port })) } });
const keys = (kv) => ({ stores: { consul: { kv } } });
const alerts = (wadi) => () => wadi.stores.getByRole("alert").allInnerTexts();
const focused = (wadi) => () => wadi.page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.innerText);

function jobWith(data, { before = "", group = "" } = {}) {
  const task = `task "t" {\n driver = "docker"\n config {\n image = "x"\n}\n template {\n destination = "local/a"\n data = <<E\n${data}\nE\n}\n}`;
  return `${before}\njob "a" {\n group "g" {\n${group}\n${task}\n}\n}\n`;
}

async function retype(wadi, field, text, delay = 0) {
  await field.press("ControlOrMeta+A");
  await wadi.page.keyboard.type(text, { delay });
}

/** Selects some text of the wire view, or puts the cursor after it. */
function selectOnWire(wadi, text, { after = false } = {}) {
  return wadi.field("Reply").evaluate((reply, [text, after]) => {
    const start = reply.value.indexOf(text);
    reply.focus();
    reply.setSelectionRange(after ? start + text.length : start, start + text.length);
  }, [text, after]);
}

test("added services and variables leave the others as they are", async (t) => {
  const wadi = await open(t, template(`${UPSTREAMS}{{ with nomadVar "nomad/jobs/example" }}{{ .a }}{{ end }}`, { stores: nomadVariable({ a: "kept" }) }));
  await wadi.tab("Consul");
  for (const port of [81, 82]) {
    await wadi.click("Add service");
    await wadi.type(`web\t\t${port}`);
  }
  await becomes(wadi.outputText, "192.0.2.1:81;192.0.2.2:82;kept");
  await wadi.stores.getByText(/^Tags, /).last().click();
  await retype(wadi, wadi.field("Node address").last(), "192.0.2.77");
  await wadi.tab("Nomad");
  await wadi.click("Add variable");
  await becomes(() => wadi.field("Path").count(), 2);
  await becomes(wadi.outputText, "192.0.2.1:81;192.0.2.77:82;kept");
  await becomes(wadi.problemsText, /No problems/);
});

test("a refused port or name leaves the last good value, however slowly it is typed", async (t) => {
  const stores = { consul: { ...services(8080).consul, kv: { "app/a": "1", "app/bc": "2" } } };
  const wadi = await open(t, template(UPSTREAMS + LISTING, { stores }));
  await retype(wadi, wadi.field("Port"), "9090");
  await becomes(wadi.outputText, "192.0.2.1:9090;a=1;bc=2;");
  await retype(wadi, wadi.field("Port"), "7000");
  await becomes(wadi.outputText, /:7000;/);
  await wadi.page.waitForTimeout(1000);
  await wadi.type("0");
  await becomes(wadi.outputText, "192.0.2.1:9090;a=1;bc=2;");
  assert.match(await wadi.entry("web").innerText(), /0 to 65535\. It stays 9090/);

  await wadi.page.keyboard.press("ControlOrMeta+Z");
  await becomes(() => wadi.field("Port").inputValue(), "9090");
  await wadi.page.keyboard.press("ControlOrMeta+Z");
  await becomes(wadi.outputText, "192.0.2.1:8080;a=1;bc=2;");

  await retype(wadi, wadi.field("Name of key").first(), "app/bc");
  await becomes(alerts(wadi), ["This name is taken."]);
  await becomes(wadi.outputText, "192.0.2.1:8080;a=1;bc=2;");
  await wadi.type("d");
  await becomes(wadi.outputText, "192.0.2.1:8080;bc=2;bcd=1;");
});

test("bad base64 typed on the wire stores nothing of it, and undo drops that edit alone", async (t) => {
  const wadi = await open(t, template('{{ key "k" }}', keys({ k: "Tim" })));
  await wadi.editor.press("ControlOrMeta+End");
  await wadi.type("!");
  await wadi.click("On the wire");
  const original = await wadi.field("Reply").inputValue();
  await selectOnWire(wadi, "VGlt");
  await wadi.type("QW5u");
  await becomes(wadi.outputText, "Ann!");
  await wadi.type("*");
  await becomes(wadi.outputText, "Tim!");
  await becomes(async () => (await alerts(wadi)()).join(), /^bad base64/);

  await wadi.page.keyboard.press("ControlOrMeta+Z");
  await becomes(() => wadi.field("Reply").inputValue(), original);
  assert.deepEqual([await alerts(wadi)(), await wadi.sourceText()], [[], '{{ key "k" }}!']);
});

test("an edit on the wire is used, or is said to be fixed", async (t) => {
  const vault = { mounts: { secret: { type: "kv-v2", secrets: { app: [{ a: "old" }, { a: "new" }] } } } };
  const text = `${UPSTREAMS}{{ with secret "secret/data/app?version=1" }}{{ .Data.data.a }}{{ end }}`;
  const wadi = await open(t, template(text, { stores: { ...services(80), vault } }));
  await wadi.click("On the wire");
  for (const [place, typed] of [['"web0', "xy"], ['"Passing": 1', "5"], ['"Port": 80', "80"]]) {
    await selectOnWire(wadi, place, { after: true });
    await wadi.page.keyboard.type(typed, { delay: 60 });
  }
  await becomes(wadi.outputText, "192.0.2.1:8080;old");
  assert.deepEqual(await alerts(wadi)(), []);
  await wadi.click("Edit");
  assert.equal(await wadi.stores.getByLabel("Weight when passing").inputValue(), "15");

  await wadi.tab("Vault");
  await wadi.click("On the wire");
  await selectOnWire(wadi, '"version": 2', { after: true });
  await wadi.page.keyboard.press("Backspace");
  await wadi.type("1");
  await becomes(async () => (await alerts(wadi)()).join(), /^fixed\s+Changing version has no effect/);
  assert.equal(await wadi.outputText(), "192.0.2.1:8080;old");
});

test("a refusal stays with its row when rows are deleted", async (t) => {
  const twins = { nomad: { services: Array(4).fill({ name: "web", port: 80 }) } };
  const wadi = await open(t, template("", { stores: twins }));
  const ports = () => wadi.field("Port").evaluateAll((all) => all.map(({ value }) => value));
  const remove = wadi.stores.getByRole("button", { name: "Delete service web" });
  await retype(wadi, wadi.field("Port").nth(1), "x");
  await remove.first().click();
  await becomes(ports, ["x", "80", "80"]);
  await remove.first().click();
  await becomes(ports, ["80", "80"]);
  assert.deepEqual(await alerts(wadi)(), []);
});

test("a double click acts once", async (t) => {
  const wadi = await open(t, template(`${LISTING}{{ "a" | toUper }}{{ "b" | toLowr }}`, keys({ "app/a": "1", "app/b": "2", "app/c": "3" })));
  const twice = (name, within = wadi.stores) => within.getByRole("button", { name }).first().dblclick({ delay: 60 });
  const names = () => wadi.field("Name of key").evaluateAll((all) => all.map(({ value }) => value));
  await twice("Delete key app/a");
  await twice("Add key");
  await wadi.type("app/d");
  await becomes(names, ["app/b", "app/c", "app/d"]);

  await twice("toUpper", wadi.problems.locator(".fixes"));
  await becomes(wadi.sourceText, /toUpper.*toLowr/);
  await wadi.click("Undo this");
  await becomes(wadi.sourceText, /toUper.*toLowr/);

  await twice("Import");
  assert.ok(await wadi.dialog.isVisible(), "the second click did not close the dialog by its backdrop");
});

test("Enter ends a variable's value, and Shift+Enter starts another line", async (t) => {
  const wadi = await open(t, job(jobWith("[${var.size}]", { before: 'variable "size" {\n default = "1"\n}' })));
  await wadi.tab("Variables");
  await wadi.field("size").focus();
  await wadi.type("8\n");
  await becomes(wadi.outputText, "[8]\n");
  await wadi.page.keyboard.press("Shift+Enter");
  await wadi.type("9");
  await becomes(wadi.outputText, "[8\n9]\n");
});

test("new ports are the job's own and have distinct numbers", async (t) => {
  const text = jobWith('{{ env "NOMAD_HOST_PORT_admin" }} {{ env "NOMAD_HOST_PORT_http" }}', { group: 'network {\n port "http" {}\n port "admin" {}\n}' });
  const wadi = await open(t, job(text));
  await wadi.tab("Settings");
  for (let added = 0; added < 3; added++) await wadi.click("Add port");
  const numbers = await Promise.all(["admin", "http", "port_1"].map((label) => wadi.field(`Value of ${label}`).inputValue()));
  assert.equal(new Set(numbers).size, 3);
  await becomes(wadi.outputText, `${numbers[0]} ${numbers[1]}\n`);
});

test("the files that exist are offered as var files, and the focus follows Add, Move and Delete", async (t) => {
  const scenario = job(jobWith("${var.size}", { before: 'variable "size" {\n default = "1"\n}' }));
  Object.assign(scenario.files, { "a.hcl": "size = 2", "b.hcl": "size = 3", "c.hcl": "size = 4", "d.tpl": "" });
  const wadi = await open(t, scenario);
  await wadi.tab("Variables");
  assert.deepEqual(await wadi.stores.getByRole("button", { name: /^Use / }).allInnerTexts(), ["Use a.hcl", "Use b.hcl", "Use c.hcl"]);
  await wadi.click("Add var file");
  await becomes(wadi.outputText, "2\n");
  await becomes(focused(wadi), "var file 1");
  await wadi.click("Use b.hcl");
  await wadi.click("Use c.hcl");
  await becomes(focused(wadi), "var file 3");

  await wadi.click("Move c.hcl up");
  await becomes(wadi.outputText, "3\n");
  await becomes(focused(wadi), "Move c.hcl up");
  await wadi.type("\n");
  await becomes(focused(wadi), "var file 1");

  await wadi.click("Delete var file a.hcl");
  for (const next of ["Delete var file b.hcl", "Delete var file c.hcl"]) {
    await becomes(focused(wadi), next);
    await wadi.type("\n");
  }
  await becomes(focused(wadi), "Add var file");
});

test("no key is lost on a slow machine", async (t) => {
  const wadi = await open(t, template(LISTING, keys(Object.fromEntries(Array.from({ length: 29 }, (_, at) => [`other/${at}`, "x"])))));
  const devtools = await wadi.page.context().newCDPSession(wadi.page);
  await devtools.send("Emulation.setCPUThrottlingRate", { rate: 4 });
  await wadi.click("Add key");
  await wadi.type("app/abcdefghij\t0123456789");
  await wadi.editor.press("ControlOrMeta+End");
  await wadi.type(" the quick brown fox");
  await becomes(wadi.outputText, "abcdefghij=0123456789; the quick brown fox");
});

test("entries that collide, and settings that have no effect, say so at their rows", async (t) => {
  const wadi = await open(t, job(jobWith("a", { group: 'network {\n port "http" {}\n}' }), { stores: services(80, 81) }));
  const remarkAfter = (pointer) => () => wadi.stores.locator(`[data-pointer="${pointer}"] + .remark`).innerText();
  await wadi.stores.getByText(/^Tags, /).last().click();
  await retype(wadi, wadi.field("ID").last(), "web0");
  await becomes(remarkAfter("/stores/consul/services/0"), /\w/);

  await wadi.tab("Settings");
  await wadi.click("Add port");
  await wadi.type("htpp");
  await becomes(remarkAfter("/placement/dynamic_ports/htpp"), /htpp/);
  await wadi.click("Add attribute");
  await wadi.type("attr.cpu.arch\tarm64");
  await becomes(remarkAfter("/placement/node_attributes/attr.cpu.arch"), /attr\./);
});
