import assert from "node:assert/strict";
import { test } from "node:test";

import { SITE, Wadi, audit, becomes, link, open, template } from "./harness.js";

const UUID = "{{ sprig_uuidv4 | len }}";

test("the picker marks where a scenario ends differently, and the choice is kept and followed", async (t) => {
  const wadi = await open(t, template(UUID));
  const choice = (name) => wadi.dialog.getByRole("button", { name });
  await wadi.click("Target: Nomad 1.11");
  await becomes(() => choice("Nomad 1.8").first().innerText(), /read from source\s+renders[^]*removed in Nomad 1\.10\.2/);
  assert.match(await choice(/^Nomad 2\.0/).innerText(), /^Nomad 2\.0\s+read from source$/);
  await audit(wadi.page, "the choice of a target");
  await choice(/^Nomad 1\.9/).click();
  await becomes(wadi.verdict, "Rendered on Nomad 1.9");

  await wadi.click("Functions");
  await wadi.dialog.getByRole("searchbox").fill("uuidv4");
  await wadi.click("Open example of sprig_uuidv4");
  await becomes(wadi.outputText, /36/);
  await wadi.click("Undo");
  await wadi.page.reload();
  await becomes(wadi.verdict, "Rendered on Nomad 1.9");

  await wadi.click("Target: Nomad 1.9");
  await choice(/^Vault Agent/).click();
  await becomes(wadi.verdict, "Would retry for ever on Vault Agent");
});

test("an embed's target goes before that of its scenario", async (t) => {
  const wadi = await open(t, template(""));
  const scenario = link(template(UUID, { target: "nomad-2.0" }));
  await wadi.page.addScriptTag({ url: new URL("embed.js", SITE).href });
  await wadi.page.evaluate((src) => {
    const embed = document.createElement("wadi-embed");
    embed.setAttribute("src", src);
    embed.setAttribute("target", "Nomad-1.7");
    document.body.prepend(embed);
  }, scenario);
  await becomes(new Wadi(wadi.page.locator("wadi-embed").frameLocator("iframe")).verdict, "Rendered on Nomad 1.7");
});

test("the bar keeps to two rows on a phone", async (t) => {
  const wadi = await open(t, template("{{ fail }}", { target: "vault-agent" }), { viewport: { width: 360, height: 640 } });
  const top = async (name) => (await wadi.page.getByRole("button", { name, exact: true }).boundingBox()).y;
  assert.equal(await top("Target: Vault Agent"), await top("Embed"));
  assert.equal(await wadi.page.evaluate(() => document.documentElement.scrollWidth), 360);
});
