import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { deflateRawSync } from "node:zlib";

import { SITE, Wadi, becomes, example, link, newContext, nomadVariable, open, scenarioIn, template } from "./harness.js";

/** Links that people have shared must open for ever. The last was made by the page, the others by Python's zlib. */
const GOLDEN = [
  ["LYtNCoAgGESvIrOWoGjlWdpEfYXkH2pBiGfpFl2gi6XULIaB9ybhIB-kNRAth7YzQSCSdmqMBI5FKgoQCXqUpolOFZwS2-hkA1b_3M9FA1jOyBwhWv_ZkzVhV3VtR-3fLOe-Qy55AQ", /^42$/],
  ["TY_BisIwEIZfZRj26HYR9lT04K4VPOwWqseCxGas0TYpSdRDybubtJQUwmTm__6ZYXp8kjZCSUyXC2wVJ0zxps64wItoyGDahzKRqmU8uVbNiKFEc1VdidCXEqDW6tF57UXnSQKwzNyDj7RfEWUAroVXYO0hV9U9wFJOsFLyIupoBhAtq2lwh5XpMvkO_pG52Gip7Rpmad7KyVghmfX3DQM--v_8b7M9HbLfIjseTtt94b7CnQnJZ5wK4Msp9Y1WP2g2lFkW2Wr1meXHSAF2eb7-2RRRmnE3JsPng3_o3Bs", /^FOO=BAR\n$/],
  ["ZVFBTsQwDPxK5HO3FRx7hR8gcWE5eLeGhrZJlbjZXVX5O3YCaCV6SC17ZjyT7JAoROsd9A8NLH4g6IFpWWdkggY-7EwR-h0WtK7ldZbxvpuJbuYIDhc6gsnZSOtieTSRzoFYRrXoBmTs4ujXAhNU-yydVtvtijFefBjqgNxwL-T8gsMrBt2iZfflT7GjK4oz-hML9CnW470C5AYi-1Bdn2W6zVpNSU91LAmefHAUzIsYgyyEhNvMJaXfHBdmDaAV31blTOmQHuVG6qBilC__3ySCutbvUE7RzipfEigwYbB4Kjf6pjQehfI_n2yx8gZlx0_EIt0UyXfR_AY", /^Corner Shop xxxxxxx-xxxxx xx,xx$/],
];

const shop = template(
  '{{ key "name" }} {{ with secret "secret/data/shop" }}{{ .Data.data.password }}{{ end }} ' +
    '{{ with nomadVar "nomad/jobs/example" }}{{ .regions }}{{ end }}',
  {
    stores: {
      consul: { kv: { name: "Corner Shop", unread: "it's spare" } },
      vault: { mounts: { secret: { type: "kv-v2", secrets: { shop: { password: "correct-horse" } } } } },
      ...nomadVariable({ regions: "eu,us" }),
    },
    env: { TOKEN: "t0ken" },
  },
);

async function share(t, scenario) {
  const wadi = await open(t, scenario);
  await wadi.click("Share");
  return wadi;
}

const finding = (wadi) => () => wadi.dialog.getByRole("status").innerText();
const choose = (wadi, name, checked) => wadi.dialog.getByRole("checkbox", { name }).setChecked(checked);

test("golden links open", async (t) => {
  const wadi = await open(t);
  for (const [payload, output] of GOLDEN) {
    await wadi.page.goto(`${SITE}#v1=${payload}`);
    await becomes(wadi.outputText, output);
  }
});

test("an unmasked link restores mode, files, stores and options exactly", async (t) => {
  const files = { "main.tpl": "\uFEFF<< key \"name\" >>\r\n", "größe 🌵.txt": "" };
  const scenario = { ...shop, files, options: { left_delimiter: "<<", right_delimiter: ">>" }, seed: 7, later: true };
  const wadi = await share(t, scenario);
  await choose(wadi, "Mask Vault secrets", false);
  await choose(wadi, "Mask Nomad variables", false);
  const copied = await wadi.copy("Copy link");
  assert.ok(copied.startsWith(`${SITE}#v1=`));
  assert.deepEqual(scenarioIn(copied), scenario);
  await becomes(finding(wadi), /very same result/);
});

test("secrets are masked by default in everything that leaves, and more can be", async (t) => {
  const wadi = await share(t, shop);
  await becomes(finding(wadi), /behaves alike: only the values/);
  assert.match(await wadi.dialog.innerText(), /main\.tpl\s+as they are\s+Vault secrets\s+secret\/shop[^]*Source files go as they are/);
  const { stores } = scenarioIn(await wadi.copy("Copy link"));
  assert.deepEqual(stores.vault.mounts.secret.secrets.shop, { password: "xxxxxxx-xxxxx" });
  assert.deepEqual([stores.nomad.variables[0].items, stores.consul], [{ regions: "xx,xx" }, shop.stores.consul]);

  const report = await wadi.copy("Copy as bug report");
  assert.match(report, /\(<http.*#v1=[\w-]+>\)[^]*key "name"[^]*It renders[^]*Corner Shop xxxxxxx-xxxxx xx,xx[^]*Nomad \d+\.\d+/);
  const commands = await wadi.copy("Copy as commands");
  assert.match(commands, /consul kv put .*'it'\\''s spare'\n[^]*vault kv put .*password=xxxxxxx-xxxxx\nnomad var put .*regions=/);
  const file = await wadi.download("Save as a file");
  assert.deepEqual(JSON.parse(file.text).stores, stores);
  assert.doesNotMatch(report + commands, /horse|eu,us/);

  await choose(wadi, "Mask Consul values", true);
  await choose(wadi, "Mask Environment", true);
  await choose(wadi, "Leave out unread entries (1)", true);
  const less = scenarioIn(await wadi.copy("Copy link"));
  assert.deepEqual([less.stores.consul.kv, less.env], [{ name: "Xxxxxx Xxxx" }, { TOKEN: "x1xxx" }]);
  assert.equal(await wadi.outputText(), "Corner Shop correct-horse eu,us");
});

for (const [body, difference] of [
  ['{{ if eq .tier.Value "gold" }}a{{ else }}b{{ end }}', /another branch/],
  ["{{ key .tier.Value }}", /it waits for ever, while yours renders/],
]) {
  test(`the dialog tells when masking changes ${body}`, async (t) => {
    const stores = { consul: { kv: { gold: "1" } }, ...nomadVariable({ tier: "gold" }) };
    const wadi = await share(t, template(`{{ with nomadVar "nomad/jobs/example" }}${body}{{ end }}`, { stores }));
    await becomes(finding(wadi), difference);
    await choose(wadi, "Mask Nomad variables", false);
    await becomes(finding(wadi), /behaves alike/);
  });
}

const base64 = (text) => Buffer.from(text).toString("base64");

for (const [value, pipeline, expected] of [
  ['{"user": "tim", "tls": true,}', "parseJSON", /behaves alike/],
  ['{"user": tim}', "parseJSON", /behaves differently: its error ends in invalid character 'x'.*and yours in invalid character 'i'/],
  ['{user: "tim"}', "parseJSON", /same error in the same place, but its message quotes placeholders/],
  [base64('{"port": 80}'), 'base64Decode | parseJSON | toJSON', /behaves alike: only the values/],
  ["F", "parseBool", /very same result/],
  [base64('{"port": 80'), "base64Decode | parseJSON", /behaves alike/],
]) {
  test(`masking ${value} keeps what ${pipeline} makes of it, or the dialog says so`, async (t) => {
    const text = `{{ with nomadVar "nomad/jobs/example" }}{{ .a.Value | ${pipeline} }}{{ end }}`;
    await becomes(finding(await share(t, template(text, { stores: nomadVariable({ a: value }) }))), expected);
  });
}

test("the dialog tells when masking moves an error", async (t) => {
  const text = '{{ with nomadVar "nomad/jobs/example" }}{{ if eq .a.Value "gold" }}{{ parseInt "a" }}{{ end }}{{ parseInt "a" }}{{ end }}';
  const wadi = await share(t, template(text, { stores: nomadVariable({ a: "gold" }) }));
  await becomes(finding(wadi), /behaves differently: .* at main\.tpl:1:\d+, while yours has .* at main\.tpl:1:\d+/);
});

test("a link, a bug report and the commands say which values are placeholders", async (t) => {
  const wadi = await share(t, shop);
  assert.match(await wadi.copy("Copy as bug report"), /are placeholders.*\n\n- `Vault secret secret\/shop`\n- `Nomad variable nomad\/jobs\/example`\n\n/);
  assert.match(await wadi.copy("Copy as commands"), /^# .*placeholders.*\n# +Vault secret secret\/shop\n# +Nomad variable nomad\/jobs\/example\nconsul/);
  const copied = await wadi.copy("Copy link");
  await wadi.page.keyboard.press("Escape");
  await wadi.page.goto(copied);
  const strip = wadi.page.getByRole("note", { name: "Placeholders" });
  await becomes(() => strip.innerText(), /placeholders.*: Vault secret secret\/shop, Nomad variable nomad\/jobs\/example\.$/);
  await becomes(wadi.problemsText, /No problems/);

  await wadi.click("Vault secret secret/shop", strip);
  await wadi.field("Value of password").pressSequentially("real");
  await wadi.click("Job");
  await wadi.page.reload();
  await becomes(() => strip.innerText(), /: Nomad variable nomad\/jobs\/example\.$/);
});

test("the dialogs remember what to mask, but mask the secrets of other work again", async (t) => {
  const wadi = await share(t, shop);
  const ticked = () => Promise.all(["Mask Vault secrets", "Mask Consul values"].map((name) => wadi.dialog.getByRole("checkbox", { name }).isChecked()));
  await choose(wadi, "Mask Vault secrets", false);
  await choose(wadi, "Mask Consul values", true);
  await wadi.page.keyboard.press("Escape");
  await wadi.click("Embed");
  await becomes(ticked, [false, true]);
  await wadi.page.reload();
  await wadi.click("Share");
  await becomes(ticked, [false, true]);
  await wadi.page.keyboard.press("Escape");
  await wadi.openExample("All three stores");
  await wadi.click("Share");
  await becomes(ticked, [true, true]);
});

test("a link opens as chat and mail programs pass it on", async (t) => {
  const wadi = await open(t);
  for (const [position, alter] of [(it) => it.replace("#v1=", "#v1%3D"), (it) => `${it})`, (it) => `${it}.`, (it) => `${it}>,`].entries()) {
    await wadi.page.goto(alter(link(template(`link ${position}`))));
    await becomes(wadi.outputText, `link ${position}`);
  }
});

test("the entries that a pack's sources read are not unread", async (t) => {
  const pack = example("pack-types");
  const wadi = await share(t, { ...pack, stores: { consul: { kv: { ...pack.stores.consul.kv, spare: "1" } } } });
  await choose(wadi, "Leave out unread entries (1)", true);
  assert.deepEqual(scenarioIn(await wadi.copy("Copy link")), pack);
});

test("the bundled templates make short links, and a long link gets a warning", async (t) => {
  const wadi = await open(t);
  const examples = readdirSync("web/examples").map((name) => example(name.replace(".json", "")));
  await wadi.click("Share");
  for (const scenario of examples.filter(({ mode }) => mode === "template")) {
    await wadi.page.goto(link(scenario));
    const shown = () => wadi.field("Link", wadi.dialog).inputValue();
    await becomes(async () => scenarioIn(await shown()).files, scenario.files);
    assert.ok((await shown()).length < 2000);
  }
  assert.equal(await wadi.dialog.getByRole("alert").count(), 0);

  const noise = Array.from({ length: 60 }, (_, seed) => createHash("sha256").update(`${seed}`).digest("hex")).join("\n");
  await wadi.page.goto(link(template(noise)));
  await becomes(() => wadi.dialog.getByRole("alert").innerText(), /has \d{4} characters.*send a file/);
  assert.deepEqual(JSON.parse((await wadi.download("Save as a file")).text), template(noise));
});

test("a bad link says what is wrong with it, and leaves the draft alone", async (t) => {
  const wadi = await open(t);
  await wadi.paste("my draft");
  const bad = [
    [link(shop).slice(0, -30), /link is damaged/],
    [`${SITE}#v2=abc`, /version 2 and needs a newer Wadi/],
    [link({ ...shop, version: 3 }), /version 3 and needs a newer Wadi/],
    [`${SITE}#v1=${deflateRawSync(Buffer.alloc(200 << 20, " ")).toString("base64url")}`, /too large.*16 MiB/],
    [link({ version: 1, mode: "chart", files: {} }), /not a valid scenario.*chart/],
  ];
  for (const [address, message] of bad) {
    await wadi.page.goto(address);
    await becomes(wadi.notice, message);
    assert.equal(await wadi.sourceText(), "my draft");
  }
  await wadi.page.reload();
  await becomes(wadi.notice, /not a valid scenario/);
  await becomes(wadi.outputText, "my draft");
});

test("a scenario is saved to a file and opened from one, however an editor saved it since", async (t) => {
  const wadi = await open(t, shop);
  await wadi.click("Drafts");
  const { name, text } = await wadi.download("Save to a file");
  assert.deepEqual([name, JSON.parse(text)], ["wadi-scenario.json", shop]);

  for (const saved of [text, `\uFEFF${text}`, text.replaceAll("\n", "\r\n"), `\n\n${text.replaceAll("\n", "\n\n")}`]) {
    await wadi.paste("other");
    await becomes(wadi.outputText, "other");
    await wadi.click("Drafts");
    await wadi.upload("Open a file", { [name]: saved });
    await becomes(wadi.outputText, "Corner Shop correct-horse eu,us");
  }
  for (const [saved, message] of [[text.slice(0, 90), /not a valid scenario.*line \d/], [Buffer.from(`\uFEFF${text}`, "utf16le"), /not UTF-8/]]) {
    await wadi.click("Drafts");
    await wadi.upload("Open a file", { [name]: saved });
    await becomes(wadi.notice, message);
  }
  assert.equal(await wadi.sourceText(), shop.files["main.tpl"]);
});

test("markup stays text in the dialogs, the snippets and the bug report", async (t) => {
  const markup = '"></textarea></code></pre><img class=planted src=x>\n\n````\n<script class=planted>throw 1</script>';
  const name = markup.split("\n")[0];
  const stores = {
    consul: { kv: { [name]: markup }, services: [{ name, port: 1 }] },
    vault: { mounts: { [name]: { type: "kv-v1", secrets: { [name]: { [name]: markup } } } } },
    nomad: { variables: [{ path: name, items: { [name]: markup } }] },
  };
  const scenario = template("", { files: { "main.tpl": markup, [name]: markup }, stores, env: { [name]: markup } });
  const wadi = new Wadi(await (await newContext(t)).newPage());
  await wadi.page.goto(link(scenario).replace("#", `?${name}#`));
  const staysText = async (within = wadi.dialog) => {
    await becomes(async () => (await within.innerText()).includes("<img class=planted"), true);
    assert.equal(await wadi.page.locator(".planted").count(), 0);
    await wadi.page.keyboard.press("Escape");
  };

  await wadi.click("Share");
  const report = await wadi.copy("Copy as bug report");
  assert.doesNotMatch(report.replace(/^(`{3,})text\n[^]*?\n\1$/gm, "").replace(/`[^`\n]*`/g, ""), /planted/);
  await staysText();

  await wadi.click("Embed");
  for (const [button, tags] of [["Copy the element", ["SCRIPT", "WADI-EMBED", "PRE", "CODE"]], ["Copy the iframe", ["IFRAME"]]]) {
    const parsed = await wadi.page.evaluate((html) => {
      const { content } = Object.assign(document.createElement("template"), { innerHTML: html });
      return [[...content.querySelectorAll("*")].map(({ tagName }) => tagName), content.querySelector("code")?.textContent];
    }, await wadi.copy(button));
    assert.deepEqual(parsed, [tags, tags.includes("CODE") ? markup : undefined]);
  }
  await becomes(new Wadi(wadi.page.frameLocator("iframe")).outputText, markup);
  await staysText();

  await wadi.click("Export");
  await wadi.dialog.getByRole("combobox").waitFor();
  const exported = await wadi.copy("Copy");
  await wadi.page.keyboard.press("Escape");
  await wadi.click("Import");
  await wadi.upload("Choose files", { "<img class=planted src=x>.json": exported });
  await staysText();
  await wadi.click("On the wire");
  await staysText(wadi.stores);
  await wadi.editor.press("End");
  await wadi.page.keyboard.type("!");
  await wadi.click("Drafts");
  await staysText();
  await wadi.page.goto(link({ ...scenario, mode: name }));
  await staysText(wadi.page.getByRole("complementary"));
});
