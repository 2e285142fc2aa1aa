import assert from "node:assert/strict";
import { test } from "node:test";

import { Wadi, becomes, link, manyKeys, newContext, open, template } from "./harness.js";

/** Opens the site with an engine whose `render` runs some code when the scenario holds the word `trouble`. */
async function openTroubled(t, code) {
  const context = await newContext(t);
  const body = `import { render as sound } from "./wadi.js?sound";
    export * from "./wadi.js?sound";
    export { default } from "./wadi.js?sound";
    export function render(scenario) { if (scenario.includes("trouble")) { ${code} } return sound(scenario); }`;
  await context.route("**/wadi.js", (route) => route.fulfill({ contentType: "text/javascript", body }));
  const wadi = new Wadi(await context.newPage());
  await wadi.page.goto(link(template("fine")));
  await becomes(wadi.outputText, "fine");
  return wadi;
}

for (const [fault, code] of [["traps", 'throw new Error("unreachable");'], ["hangs", "for (;;);"]]) {
  test(`an engine that ${fault} is restarted, with nothing typed lost`, async (t) => {
    const wadi = await openTroubled(t, code);
    await wadi.paste("trouble");
    await becomes(wadi.problemsText, /engine stopped/);
    assert.equal(await wadi.sourceText(), "trouble");
    await wadi.page.keyboard.press("Backspace");
    await becomes(wadi.outputText, "troubl");
  });
}

test("the editor takes typing before the engine has arrived, and the output then follows it", async (t) => {
  const context = await newContext(t);
  let arrive;
  const held = new Promise((resolve) => (arrive = resolve));
  await context.route("**/wadi_bg.wasm", (route) => held.then(() => route.continue()));
  const wadi = new Wadi(await context.newPage());
  await wadi.page.goto(link(template("")));
  await wadi.editor.click();
  await wadi.type('{{ "a" | toUpper }}');
  await wadi.page.keyboard.press("Enter");
  await wadi.type("bc");
  await wadi.page.keyboard.press("Backspace");
  await becomes(wadi.sourceText, '{{ "a" | toUpper }}\nb');
  assert.equal(await wadi.outputText(), "");
  arrive();
  await becomes(wadi.outputText, "A\nb");
});

test("one engine renders, explains and completes, and rare functions are fetched when a template needs them", async (t) => {
  const context = await newContext(t);
  const modules = [];
  context.on("request", (request) => modules.push(...(request.url().match(/\w+\.wasm$/) ?? [])));
  const wadi = new Wadi(await context.newPage());
  await wadi.page.goto(link(template('{{ regexReplaceAll `[α-ω]` "-" "aβc" }}')));
  await becomes(wadi.outputText, "a-c");
  await wadi.page.locator(".source [data-aided]").waitFor();
  await wadi.paste("{{ toLow");
  await becomes(wadi.verdict, "Task would be killed");
  await wadi.page.keyboard.press("Control+Space");
  await wadi.page.getByRole("option", { name: /^toLower/ }).waitFor();
  assert.deepEqual(modules.sort(), ["page_bg.wasm", "wadi_bg.wasm"]);
  await wadi.paste('{{ regexReplaceAll `\\p{Greek}` "+" "aβc" }}');
  await becomes(wadi.outputText, "a+c");
  assert.deepEqual(modules.slice(2), ["rare_bg.wasm"]);
});

test("a failure to fetch the rare functions is said, and the next edit tries again", async (t) => {
  const wadi = await open(t, template("plain"));
  await wadi.page.context().route("**/rare_bg.wasm", (route) => route.abort(), { times: 1 });
  await wadi.paste('{{ regexMatch `\\pL` "a" }}');
  await becomes(wadi.problemsText, /engine stopped/);
  await wadi.type("!");
  await becomes(wadi.outputText, "true!");
});

test("a failure to fetch the wire view is said, and choosing it again tries again", async (t) => {
  const wadi = await open(t, template('{{ key "app/key0" }}', { stores: { consul: { kv: manyKeys(1) } } }));
  await wadi.page.context().route("**/transfer_bg.wasm", (route) => route.abort(), { times: 1 });
  await wadi.click("On the wire");
  await becomes(() => wadi.stores.innerText(), /That did not work/);
  await wadi.stores.getByText("Edit", { exact: true }).click();
  await wadi.click("On the wire");
  await becomes(() => wadi.stores.innerText(), /GET \/v1\/kv\/app\/key0/);
});

test("10,000 entries and 5 MB of output are drawn in part, filtered and edited", async (t) => {
  const text = `{{ key "app/key9876" }}\n{{ range ls "app" }}{{ .Key }} ${"x".repeat(500)}\n{{ end }}`;
  const wadi = await open(t, template(text, { stores: { consul: { kv: manyKeys(10_000) } } }));
  await becomes(() => wadi.output.innerText(), /\b5\d{6} bytes/);
  assert.ok((await wadi.page.locator("*").count()) < 2000);

  await wadi.stores.getByRole("searchbox").fill("key9876");
  await wadi.field("Value of app/key9876").fill("edited");
  await becomes(wadi.outputText, /^edited\n/);
});

/** The bytes of a WebAssembly module's memory, in the page or worker that has started it. */
function moduleMemory(owner, script) {
  return owner.evaluate(async (url) => (await (await import(url)).default()).memory.buffer.byteLength, script);
}

test("the memory of the page and of its engine stays flat over 1,000 edits", async (t) => {
  const text = `${"a line of text\n".repeat(300)}{{ key "k" }}`;
  const wadi = await open(t, template(text, { stores: { consul: { kv: { k: "v" } } } }));
  const [worker] = wadi.page.workers();
  const asset = (path) => new URL(path, worker.url()).href;
  const devtools = await wadi.page.context().newCDPSession(wadi.page);

  async function memoryAfter(edits) {
    for (const field of [wadi.editor, wadi.field("Value of k")]) {
      await field.press("ControlOrMeta+Home");
      for (let edit = 0; edit < edits / 2; edit++) await wadi.page.keyboard.press(edit % 2 ? "Backspace" : "x");
    }
    await becomes(wadi.outputText, /^a line/);
    await devtools.send("HeapProfiler.collectGarbage");
    return {
      scripts: (await devtools.send("Runtime.getHeapUsage")).usedSize,
      page: await moduleMemory(wadi.page, asset("page.js")),
      engine: await moduleMemory(worker, asset("wadi.js")),
    };
  }
  const [warm, later] = [await memoryAfter(200), await memoryAfter(1000)];
  for (const [part, bytes] of Object.entries(later)) {
    // Keeping the text of each edit would take more than 4 MB.
    assert.ok(bytes - warm[part] < 1.5e6, `the memory of the ${part} grew from ${warm[part]} to ${bytes} bytes`);
  }
});
