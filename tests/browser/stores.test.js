import assert from "node:assert/strict";
import { test } from "node:test";

import { becomes, nomadVariable, open, template } from "./harness.js";

const vault = (secrets) => ({ vault: { mounts: { secret: { type: "kv-v2", secrets } } } });

test("a Consul key is added, renamed, edited and deleted from the keyboard", async (t) => {
  const listing = '{{ range ls "app" }}{{ .Key }}={{ .Value }};{{ end }}';
  const wadi = await open(t, template(listing, { stores: { consul: { kv: { "app/m": "1" } } } }));
  await wadi.click("Add key");
  await wadi.type("app/a\tone\ntwo");
  await becomes(wadi.outputText, "a=one\ntwo;m=1;");

  const name = wadi.field("Name of key").last();
  await name.fill("app/m");
  await becomes(() => wadi.stores.getByRole("alert").innerText(), "This name is taken.");
  await name.fill("app/z");
  await becomes(wadi.outputText, "m=1;z=one\ntwo;");
  await wadi.click("Delete key app/m");
  await becomes(wadi.outputText, "z=one\ntwo;");
  await wadi.click("Undo");
  await becomes(wadi.outputText, "m=1;z=one\ntwo;");
});

test("a binary value is edited in base64, and bad base64 loses nothing", async (t) => {
  const wadi = await open(t, template('{{ key "k" | printf "%x" }}', { stores: { consul: { kv: { k: "A" } } } }));
  await wadi.entry("k").getByRole("combobox", { name: "Edit as" }).selectOption("base64");
  await becomes(() => wadi.field("Value of k").inputValue(), "QQ==");
  await wadi.field("Value of k").fill("/w*");
  await becomes(() => wadi.stores.getByRole("alert").innerText(), /^Not base64/);
  assert.equal(await wadi.outputText(), "41");
  await wadi.field("Value of k").fill("/wAB");
  await becomes(wadi.outputText, "ff0001");
});

test("a Vault mount, secret, typed field and versions are made from nothing", async (t) => {
  const read = (path) => `{{ with secret "${path}" }}{{ printf "%T %v;" .Data.data.n .Data.data.n }}{{ end }}`;
  const wadi = await open(t, template(read("kv/data/app?version=1") + read("kv/data/app")));
  await wadi.tab("Vault");
  for (const [button, typed] of [["Add mount", "kv"], ["Add secret", "app"], ["Add field", "n\t5"]]) {
    await wadi.click(button);
    await wadi.type(typed);
  }
  await becomes(wadi.outputText, "string 5;string 5;");

  await wadi.click("New version");
  const second = wadi.entry("Version 2");
  await second.getByRole("combobox", { name: "Edit as" }).selectOption("JSON");
  await wadi.field("Value of n", second).fill("6");
  await becomes(wadi.outputText, "string 5;json.Number 6;");
  await wadi.click("Mark deleted", second);
  await becomes(() => second.innerText(), /deleted\s+Restore/);
  await wadi.click("Remove version 2");
  await becomes(wadi.outputText, "string 5;string 5;");
});

test("each store's entry is shown on the wire and as a template sees it", async (t) => {
  const stores = { consul: { kv: { name: "Tim" } }, ...vault({ app: { name: "Tim" } }), ...nomadVariable({ name: "Tim" }) };
  const wadi = await open(t, template("", { stores }));
  const views = [
    ["Consul", /"Value": "VGlt"/, /key "name"[^]*string\s+"?Tim/],
    ["Vault", /"data": \{\s+"data": \{\s+"name": "Tim"/, /\.Data\.data\.name\s+string/],
    ["Nomad", /"Items": \{\s+"name": "Tim"/, /\.name\s+dependency\.NomadVarItem/],
  ];
  for (const [store, wire, seen] of views) {
    await wadi.tab(store);
    await wadi.click("On the wire");
    await becomes(() => textOf(wadi.stores), wire);
    await wadi.click("As a template sees it");
    await becomes(() => wadi.stores.innerText(), seen);
  }
});

/** A pane's text together with that of its text areas. */
function textOf(pane) {
  return pane.evaluate((it) => it.innerText + [...it.querySelectorAll("textarea")].map(({ value }) => value).join(""));
}

test("Consul and Nomad services are edited and have wire views", async (t) => {
  const list = (read) => `{{ range ${read} }}{{ .Address }}:{{ .Port }}{{ .Tags }};{{ end }}`;
  const wadi = await open(t, template(list('nomadService "web"') + list('service "web"')));
  for (const store of ["Nomad", "Consul"]) {
    await wadi.tab(store);
    await wadi.click("Add service");
    await wadi.type("web\t192.0.2.9\t81");
    await wadi.stores.getByText(/^Tags, /).click();
    await wadi.field("Tags").fill(`${store}\nv1`);
    await wadi.click("On the wire");
    await becomes(() => textOf(wadi.stores), /GET \/v1\/(health\/)?service\/web[^]*"Port": 81/);
    await wadi.click("Edit");
  }
  await becomes(wadi.outputText, "192.0.2.9:81[Nomad v1];192.0.2.9:81[Consul v1];");
  await wadi.field("Port").fill("70000");
  await becomes(() => wadi.stores.getByRole("alert").innerText(), /0 to 65535/);
  await wadi.stores.getByRole("combobox", { name: "Health" }).selectOption("critical");
  await becomes(wadi.outputText, "192.0.2.9:81[Nomad v1];");
  await wadi.click("Undo");
  await becomes(() => wadi.stores.getByRole("combobox", { name: "Health" }).inputValue(), "passing");
});

test("mocks that cannot be derived, and the environment, have editors", async (t) => {
  const text = '{{ range peerings }}{{ .Name }}{{ end }} {{ with secret "aws/creds/a" }}{{ .Data.id }}{{ end }} {{ env "A" }}';
  const wadi = await open(t, template(text));
  await becomes(wadi.verdict, "Wadi cannot tell");
  await wadi.stores.getByText("Service mesh, partitions and peerings").click();
  await wadi.stores.getByRole("checkbox", { name: "Mock peerings" }).check();
  const steps = [
    ["Consul", "Add peering", "east"],
    ["Vault", "Add reply", "aws/creds/a"],
    ["Vault", "Add field", "id\tAKIA"],
    ["Environment", "Add variable", "A\tb"],
  ];
  for (const [tab, button, typed] of steps) {
    await wadi.tab(tab);
    await wadi.click(button);
    await wadi.type(typed);
  }
  await becomes(wadi.outputText, "east AKIA b");
});
