import assert from "node:assert/strict";
import { test } from "node:test";

import { Wadi, becomes, eventually, link, newContext, open, scenarioIn, template } from "./harness.js";
import { serve, siteFiles } from "./hosts.js";

const greeting = template('Hello, {{ key "name" }}', { stores: { consul: { kv: { name: "Tim" } } } });

/** Opens a page of another site, which has the script in its head and takes Wadi from a plain static server. */
async function host(t, body, { files, ...options } = {}) {
  const site = await serve(t, siteFiles());
  const html = `<!doctype html><html lang="en"><script src="${site.url}embed.js"></script><body>${body}`;
  const docs = await serve(t, { "index.html": html, ...files }, "localhost");
  const page = await (await newContext(t, options)).newPage();
  await page.goto(docs.url);
  const embed = (position = 0) => new Wadi(page.locator("wadi-embed").nth(position).frameLocator("iframe"));
  return { site, page, embed };
}

const regions = (wadi) => () => wadi.page.getByRole("region").evaluateAll((all) => all.map((it) => it.ariaLabel));
const background = (wadi) => () => wadi.page.locator("body").evaluate((it) => getComputedStyle(it).backgroundColor);
const [LIGHT, DARK] = ["rgb(255, 255, 255)", "rgb(21, 24, 28)"];

test("an embed takes a permalink, a scenario's URL or code blocks", async (t) => {
  const jobspec = `job "a" {\n group "b" {\n task "c" {\n driver = "exec"\n config { command = "x" }\n template {
    destination = "local/x"\n data = file("x.tpl")\n }\n }\n }\n}`;
  const forms = [
    [`src="${link(greeting)}">`, "Hello, Tim"],
    ['src="saved.json">', "Hello, Tim"],
    ['><pre><code>{{ "&lt;b&gt;" }}<span>{{ key "k" }}</span></code></pre><script type="application/json">{"stores":{"consul":{"kv":{"k":"ö"}}}}</script>', "<b>ö"],
    [`src="${link(greeting).replace("#v1=", "#v1%3D")})">`, "Hello, Tim"],
    [`mode="Job"><pre>${jobspec}</pre><pre data-file="x.tpl">{{ env "NOMAD_TASK_NAME" }}</pre>`, "c"],
    [`mode="scenario"><pre>${JSON.stringify(greeting)}</pre>`, "Hello, Tim"],
  ];
  const files = { "saved.json": `\uFEFF\r\n${JSON.stringify(greeting, null, 2).replaceAll("\n", "\r\n\r\n")}` };
  const { page, embed } = await host(t, forms.map(([form]) => `<wadi-embed ${form}</wadi-embed>`).join(""), { files });
  for (const [position, [, output]] of forms.entries()) {
    await page.locator("wadi-embed").nth(position).scrollIntoViewIfNeeded();
    await becomes(embed(position).outputText, output);
  }
  assert.equal(await page.locator("pre:visible").count(), 0);
});

test("an embed is edited, sizes itself, resets and opens in Wadi", async (t) => {
  const { site, page, embed } = await host(t, `<wadi-embed src="${link(greeting)}"></wadi-embed>`);
  const wadi = embed();
  await becomes(wadi.outputText, "Hello, Tim");
  const height = async () => (await page.locator("wadi-embed").boundingBox()).height;
  const fits = () => wadi.page.locator("body").evaluate((body) => body.offsetHeight === innerHeight);
  await becomes(fits, true);
  const before = await height();
  await wadi.editor.press("ControlOrMeta+End");
  await page.keyboard.type("\n".repeat(9) + "!");
  await eventually(async () => assert.ok((await height()) > before + 100));
  await becomes(fits, true);

  const opener = wadi.page.getByRole("link", { name: "Open in Wadi" });
  await becomes(async () => scenarioIn(await opener.getAttribute("href")).files["main.tpl"], /\n!$/);
  const [tab] = await Promise.all([page.context().waitForEvent("page"), opener.click()]);
  await becomes(new Wadi(tab).outputText, /^Hello, Tim\n+!$/);
  assert.ok(tab.url().startsWith(`${site.url}#v1=`));
  await tab.close();

  await wadi.click("Reset");
  await becomes(wadi.outputText, "Hello, Tim");
  await becomes(height, before);
});

test("Open in Wadi carries an edit at once, with nothing more to download", async (t) => {
  const { site, embed } = await host(t, `<wadi-embed src="${link(greeting)}"></wadi-embed>`);
  const wadi = embed();
  await becomes(wadi.outputText, "Hello, Tim");
  site.files = Object.fromEntries(Object.entries(site.files).filter(([path]) => !path.endsWith(".wasm")));
  await wadi.editor.pressSequentially("Oh! ");
  const address = await wadi.page.getByRole("link", { name: "Open in Wadi" }).getAttribute("href");
  assert.equal(scenarioIn(address).files["main.tpl"], `Oh! ${greeting.files["main.tpl"]}`);
});

test("an embed's errors give their position", async (t) => {
  const withScript = (json) => `<wadi-embed><pre>a</pre><script type="application/json">${json}</script></wadi-embed>`;
  const malformed = [
    ['{\n "env": {"A": "b",}\n}', 'an unexpected "}" at line 2, column 19'],
    ['{"seed": [1, true, tru]}', 'an unexpected "t" at line 1, column 20'],
    ['{"a": "b\\q"}', "a malformed string at line 1, column 7"],
    ['{"a": {}', "an early end at line 1, column 9"],
  ];
  const { page, embed } = await host(
    t,
    `${withScript('{\n "seed": "seven"\n}')}<wadi-embed panes="source,output"><pre>a\n {{ nothing }}</pre></wadi-embed>
     ${malformed.map(([json]) => withScript(json)).join("")}<wadi-embed mode="chart"><pre>a</pre></wadi-embed>`,
    { viewport: { width: 1000, height: 2000 } },
  );
  await becomes(() => embed(0).page.getByRole("alert").innerText(), /"seven".*line 2, column 16/);
  await becomes(() => embed(1).page.getByRole("note", { name: "First error" }).innerText(), /nothing\s+main\.tpl:2:5$/);
  const faults = async () => (await page.getByRole("alert").allInnerTexts()).map((text) => text.replace(/.*(has|is) (?=[a"])|\.$/g, ""));
  await becomes(faults, [...malformed.map(([, fault]) => fault), '"chart", and must be one of template, job, pack, scenario']);
});

test("in the Embed dialog the last pane stays ticked, and a notice can be read and dismissed", async (t) => {
  const wadi = await open(t, greeting);
  await wadi.click("Embed");
  const pane = (name) => wadi.dialog.getByRole("checkbox", { name, exact: true });
  for (const name of ["Source", "Stores", "Problems"]) await pane(name).uncheck();
  assert.deepEqual([await pane("Output").isChecked(), await pane("Output").isEnabled()], [true, false]);

  await wadi.page.evaluate(() => (navigator.clipboard.writeText = () => Promise.reject(new Error("denied"))));
  await wadi.click("Copy the iframe");
  await becomes(wadi.notice, /does not allow copying/);
  await wadi.click("Dismiss", wadi.dialog);
  await becomes(wadi.notice, "");
  await wadi.page.keyboard.press("Escape");
  await wadi.openExample("Consul keys");
  await wadi.click("Undo this");
  await becomes(wadi.outputText, "Hello, Tim");
});

test("the options choose the theme, the panes and whether it can be edited, and styles cross neither way", async (t) => {
  const style = "<style>iframe, section, .cm-line { display: none } body { font: 30px serif }</style>";
  const { page, embed } = await host(
    t,
    `${style}<wadi-embed theme="Dark" readonly panes="Source, output" src="${link(greeting)}"></wadi-embed>
     <wadi-embed><pre>no stores</pre></wadi-embed><button class="primary">Theirs</button>`,
  );
  await becomes(regions(embed(0)), ["Source", "Output"]);
  await becomes(regions(embed(1)), ["Source", "Output", "Problems"]);
  await becomes(background(embed(0)), DARK);
  await becomes(background(embed(1)), LIGHT);
  await embed(0).editor.press("x");
  await embed(1).editor.press("x");
  await becomes(embed(1).outputText, "xno stores");
  assert.equal(await embed(0).sourceText(), greeting.files["main.tpl"]);

  await page.locator("wadi-embed").last().evaluate((it) => it.setAttribute("theme", "dark"));
  await becomes(background(embed(1)), DARK);
  assert.equal(await embed(1).outputText(), "xno stores");
  assert.equal(await embed(1).source.evaluate((it) => getComputedStyle(it).fontSize), "13px");
  assert.equal(await page.evaluate(() => document.styleSheets.length + document.adoptedStyleSheets.length), 1);
});

test("ten embeds load as they scroll into view, and download the engine once", async (t) => {
  const ten = Array.from({ length: 10 }, (_, number) => `<wadi-embed><pre>{{ add ${number} 1 }}</pre></wadi-embed>`);
  const { site, page, embed } = await host(t, `<div style="height: 3000px"></div>${ten.join("")}`);
  await page.waitForLoadState("networkidle");
  assert.deepEqual(site.asked, ["embed.js"]);
  for (const number of ten.keys()) {
    await page.locator("wadi-embed").nth(number).scrollIntoViewIfNeeded();
    await becomes(embed(number).outputText, `${number + 1}`);
  }
  const modules = site.asked.filter((path) => path.endsWith(".wasm")).map((path) => path.replace(/.*?\//, ""));
  assert.deepEqual(modules.sort(), ["page_bg.wasm", "wadi_bg.wasm"]);
  assert.equal(page.workers().length, 1);
});

test("a code block stays readable without JavaScript", async (t) => {
  const { page } = await host(t, "<wadi-embed><pre>{{ plain }}</pre></wadi-embed>", { javaScriptEnabled: false });
  assert.ok(await page.getByText("{{ plain }}").isVisible());
});

test("an embed that cannot be shown says why", async (t) => {
  const { page, embed } = await host(
    t,
    `<wadi-embed src="${link(greeting).slice(0, -9)}"></wadi-embed><wadi-embed src="&lt;b&gt;.json"><pre>kept</pre></wadi-embed>
     <wadi-embed src="index.html"></wadi-embed><wadi-embed></wadi-embed>`,
  );
  await becomes(() => embed(0).page.getByRole("alert").innerText(), /link is damaged/);
  const faults = async () => (await page.getByRole("alert").allInnerTexts()).join("\n");
  await becomes(faults, /<b>\.json gave status 404.*\n.*JSON was expected in index\.html.*\n.*neither a src attribute nor a code block/);
  assert.ok(await page.getByText("kept").isVisible());
});

test("the Embed dialog previews its options, and both of its snippets work on another origin", async (t) => {
  const wadi = await open(t, greeting);
  await wadi.click("Embed");
  await wadi.click("Dark");
  await wadi.dialog.getByRole("checkbox", { name: "Read-only" }).check();
  await wadi.dialog.getByRole("checkbox", { name: "Problems" }).uncheck();
  await wadi.dialog.getByRole("checkbox", { name: "Mask Consul values" }).check();
  const snippets = [await wadi.copy("Copy the element"), await wadi.copy("Copy the iframe")];

  const frames = [wadi.dialog.frameLocator("iframe")];
  for (const snippet of snippets) {
    const page = await wadi.page.context().newPage();
    await page.goto((await serve(t, { "index.html": `<!doctype html>${snippet}` }, "localhost")).url);
    frames.push(page.frameLocator("iframe:visible"));
  }
  for (const shown of frames.map((frame) => new Wadi(frame))) {
    await becomes(shown.outputText, "Hello, Xxx");
    await becomes(regions(shown), ["Source", "Stores", "Output"]);
    await becomes(background(shown), DARK);
    assert.equal(await shown.field("Value of name").isEditable(), false);
  }
});

test("an embed on Wadi's own origin neither shows nor writes a draft", async (t) => {
  const wadi = await open(t);
  await wadi.paste("my draft");
  await wadi.page.goto(link(greeting).replace("#", "embed.html#"));
  const storage = () => wadi.page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));
  const before = await storage();
  assert.match(before, /my draft/);
  await wadi.paste("edited");
  await becomes(wadi.outputText, "edited");
  await wadi.page.reload();
  await becomes(wadi.outputText, "Hello, Tim");
  assert.equal(await storage(), before);
});

test("the guide is linked from the page, and each of its examples shows its pitfall", async (t) => {
  const wadi = await open(t);
  const [guide] = await Promise.all([wadi.page.context().waitForEvent("page"), wadi.page.getByRole("link", { name: "Pitfalls" }).click()]);
  await guide.getByRole("heading", { name: "Nomad template pitfalls" }).waitFor();
  const lessons = [
    ["problemsText", /NomadVarItem[^]*\.Value/],
    ["problemsText", /nil pointer/],
    ["outputText", "Consul: 80\nVault:  80\nNomad:  80"],
    ["problemsText", /PASSWORD[^]*toJSON/],
    ["outputText", /string "\{[^]*map \{"cpu":250\}/],
    ["problemsText", /After step 1[^]*deleted-entry-kept/],
    ["problemsText", /After step 1[^]*templates-frozen/],
  ];
  await becomes(() => guide.locator("wadi-embed").count(), lessons.length);
  for (const [position, [pane, lesson]] of lessons.entries()) {
    const element = guide.locator("wadi-embed").nth(position);
    await element.evaluate((it) => it.scrollIntoView());
    await becomes(new Wadi(element.frameLocator("iframe"))[pane], lesson);
  }
});
