// A smoke test in Firefox, which is driven by WebDriver BiDi.
import assert from "node:assert/strict";
import { test } from "node:test";

import puppeteer from "puppeteer-core";

import { onDisk } from "./folders.js";
import { SITE, becomes, example, scenarioIn } from "./harness.js";

const LAUNCH_MS = 120_000;

/** Firefox's driver cannot choose a folder, so this gives the input what the browser's chooser would. */
function chooseFolder(input, folder, files) {
  const chosen = new DataTransfer();
  for (const [path, text] of Object.entries(files)) {
    const file = new File([text], path.split("/").at(-1));
    chosen.items.add(Object.defineProperty(file, "webkitRelativePath", { value: `${folder}/${path}` }));
  }
  input.files = chosen.files;
  input.dispatchEvent(new Event("change", { bubbles: true }));
}

test("in Firefox, a template is typed, kept, shared and embedded, and a job's files and a pack's folder open", async (t) => {
  assert.ok(process.env.FIREFOX, "FIREFOX must hold the path of Firefox");
  const browser = await puppeteer.launch({ browser: "firefox", executablePath: process.env.FIREFOX, timeout: LAUNCH_MS });
  t.after(() => browser.close());
  const page = await browser.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(String(error)));
  const texts = (selector) => () => page.$$eval(selector, (all) => all.map((it) => it.textContent).join("\n"));
  const click = (name) => page.locator(`::-p-xpath(//button[normalize-space()="${name}"])`).click();
  const output = texts(".output .cm-line");

  await page.setViewport({ width: 1360, height: 860 });
  await page.goto(SITE);
  await becomes(output, /Corner Shop/);
  await click("New");
  await becomes(texts(".source .cm-line"), "");
  await page.keyboard.type('Hi {{ key "name" | toUpper }}');
  await becomes(texts(".verdict"), "Task would wait for ever");
  await click("Create missing data");
  await becomes(output, /^Hi \S+$/);
  const rendered = await output();
  await page.reload();
  await becomes(output, rendered);

  await click("Share");
  const link = await page.locator('input[aria-label="Link"]').map((input) => input.value).wait();
  assert.deepEqual(Object.keys(scenarioIn(link).stores.consul.kv), ["name"]);
  await page.keyboard.press("Escape");

  const { files } = example("job-two-tasks");
  const path = await onDisk(t, { "billing.hcl": files["job.nomad.hcl"], "upstream.tpl": files["upstream.tpl"] });
  await (await page.$(".source input[type=file]:not([webkitdirectory])")).uploadFile(path("billing.hcl"), path("upstream.tpl"));
  await becomes(texts(".source nav button"), "job.nomad.hcl\nupstream.tpl");

  await page.$eval("input[webkitdirectory]", chooseFolder, "shop", example("starter-pack").files);
  await becomes(output, /^job "shop"[^]*workers = 2/);
  await becomes(texts(".source nav button"), "metadata.hcl\nvariables.hcl\nshop.nomad.tpl");

  await page.goto(`${SITE}pitfalls.html`);
  await page.$eval("wadi-embed", (embed) => embed.scrollIntoView());
  const frame = await page.waitForFrame((frame) => frame.url().includes("embed.html"));
  await becomes(() => frame.$eval(".problems", (pane) => pane.textContent), /NomadVarItem/);
  assert.deepEqual(faults, []);
});
