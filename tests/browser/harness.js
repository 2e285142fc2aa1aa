// Drives the built site, which `cargo xtask test` serves at WADI_URL, as a person would.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { deflateRawSync, inflateRawSync } from "node:zlib";

import axe from "axe-core";
import { chromium } from "playwright-core";

export const SITE = process.env.WADI_URL;
assert.ok(SITE, "run these tests with `cargo xtask test browser`");

const PATIENCE_MS = 30_000;
let browser;

before(async () => {
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-quic"] });
});
after(() => browser.close());

export function link(scenario) {
  return `${SITE}#v1=${deflateRawSync(JSON.stringify(scenario)).toString("base64url")}`;
}

export function scenarioIn(link) {
  return JSON.parse(inflateRawSync(Buffer.from(link.split("#v1=")[1], "base64url")));
}

export function template(text, rest = {}) {
  return { version: 1, mode: "template", files: { "main.tpl": text }, ...rest };
}

export function job(text, rest = {}) {
  return { version: 1, mode: "job", files: { "job.nomad.hcl": text }, ...rest };
}

/** A bundled scenario, by the name of its file. */
export function example(name) {
  return JSON.parse(readFileSync(`web/examples/${name}.json`, "utf8"));
}

/** Consul's keys `app/key0`, `app/key1` and so on. */
export function manyKeys(length) {
  return Object.fromEntries(Array.from({ length }, (_, index) => [`app/key${index}`, `value ${index}`]));
}

export function nomadVariable(items) {
  return { nomad: { variables: [{ path: "nomad/jobs/example", items }] } };
}

/** Repeats an assertion until it holds. */
export async function eventually(check) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(25);
    }
  }
}

/** Waits until what `read` gives equals a value or matches a pattern. */
export function becomes(read, expected) {
  const compare = expected instanceof RegExp ? assert.match : assert.deepEqual;
  return eventually(async () => compare(await read(), expected));
}

/** A browser profile for one test, which fails if a page throws, breaks its policy or asks anything of another host. */
export async function newContext(t, options = {}) {
  const context = await browser.newContext({
    viewport: { width: 1360, height: 860 },
    permissions: ["clipboard-read", "clipboard-write"],
    // Or each test would download the whole site.
    serviceWorkers: "block",
    ...options,
  });
  context.setDefaultTimeout(PATIENCE_MS);
  const faults = [];
  context.on("weberror", (error) => faults.push(error.error().stack));
  context.on("console", (message) => faults.push(...(message.text().match(/.*Content Security Policy.*/) ?? [])));
  context.on("request", (request) => {
    const { protocol, hostname } = new URL(request.url());
    if (protocol.startsWith("http") && !["127.0.0.1", "localhost"].includes(hostname)) faults.push(request.url());
  });
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  return context;
}

/** Opens the site, on a scenario if one is given, and waits for the first render and the editor's aids. */
export async function open(t, scenario, options) {
  const page = await (await newContext(t, options)).newPage();
  await page.goto(scenario ? link(scenario) : SITE);
  const wadi = new Wadi(page);
  await wadi.verdict();
  await page.locator(".source [data-aided]").waitFor();
  return wadi;
}

/** Fails if axe-core finds anything serious in a page or a frame, leaving out the frames inside it. */
export async function audit(page, situation) {
  if (!(await page.evaluate(() => "axe" in globalThis))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run({ resultTypes: ["violations"], iframes: false }));
  const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  const findings = serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
  assert.deepEqual(findings, [], situation);
}

export class Wadi {
  constructor(page) {
    this.page = page;
    const region = (name) => page.getByRole("region", { name, exact: true });
    [this.source, this.stores, this.output, this.problems] = ["Source", "Stores", "Output", "Problems"].map(region);
    this.dialog = page.getByRole("dialog");
    this.editor = this.source.getByRole("textbox", { name: /^Text of / });
  }

  verdict = () => this.output.getByRole("status").innerText();
  sourceText = () => linesOf(this.source);
  outputText = () => linesOf(this.output);
  problemsText = () => this.problems.innerText();
  notice = () => this.page.getByRole("complementary", { name: "Notices" }).innerText();
  clipboard = () => this.page.evaluate(() => navigator.clipboard.readText());

  field(name, within = this.stores) {
    return within.getByRole("textbox", { name, exact: true });
  }

  entry(name) {
    return this.stores.getByRole("group", { name, exact: true });
  }

  click(name, within = this.page) {
    return within.getByRole("button", { name, exact: true }).click();
  }

  tab(name, within = this.stores) {
    return within.getByRole("tab", { name, exact: true }).click();
  }

  /** Types where the focus is, with a tab character standing for the Tab key. */
  async type(text) {
    for (const [index, part] of text.split("\t").entries()) {
      if (index > 0) await this.page.keyboard.press("Tab");
      await this.page.keyboard.type(part);
    }
  }

  async openExample(title) {
    await this.click("Examples");
    await this.dialog.getByText(title, { exact: true }).click();
  }

  /** Clicks a button of the dialog, and gives what it copied. */
  async copy(name) {
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await this.click(name, this.dialog);
    await becomes(this.clipboard, /./);
    return this.clipboard();
  }

  /** Clicks a button of the dialog, and gives the name and text of the file that it saved. */
  async download(name) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.click(name, this.dialog)]);
    return { name: download.suggestedFilename(), text: readFileSync(await download.path(), "utf8") };
  }

  /** Clicks a button, and chooses files, which are given as texts or bytes by name. */
  async upload(name, files, within = this.dialog) {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.click(name, within)]);
    await chooser.setFiles(Object.entries(files).map(([name, text]) => ({ name, mimeType: "", buffer: Buffer.from(text) })));
  }

  /** Drops files and folders from the disk on Source. */
  async drop(paths) {
    const data = { items: [], files: paths, dragOperationsMask: 1 };
    const devtools = await this.page.context().newCDPSession(this.page);
    const { x, y } = await this.source.locator(".cm-scroller").boundingBox();
    for (const type of ["dragEnter", "dragOver", "drop"]) {
      await devtools.send("Input.dispatchDragEvent", { type, data, x: x + 60, y: y + 10 });
    }
  }

  /** Replaces the open file by pasting. */
  async paste(text) {
    await this.editor.focus();
    await this.page.keyboard.press("ControlOrMeta+A");
    await this.editor.evaluate((editor, text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    }, text);
  }

  /** The middle of the first place where a pane's editor shows some text. */
  positionOf(text, pane) {
    return pane.locator(".cm-content").evaluate((content, text) => {
      let offset = content.textContent.indexOf(text) + Math.floor(text.length / 2);
      const nodes = document.createTreeWalker(content, NodeFilter.SHOW_TEXT);
      while (nodes.nextNode() && offset >= nodes.currentNode.length) offset -= nodes.currentNode.length;
      const range = new Range();
      range.setStart(nodes.currentNode, offset);
      range.setEnd(nodes.currentNode, offset + 1);
      const { x, y, width, height } = range.getBoundingClientRect();
      return { x: x + width / 2, y: y + height / 2 };
    }, text);
  }

  async pointAt(text, pane) {
    const { x, y } = await this.positionOf(text, pane);
    await this.page.mouse.move(x, y, { steps: 2 });
  }

  /** The text in a pane's editor that has a class, such as `traced` or `cm-lintRange-error`. */
  async marked(className, pane) {
    return (await pane.locator(`.cm-content .${className}`).allTextContents()).join("");
  }
}

async function linesOf(pane) {
  return (await pane.locator(".cm-line").allTextContents()).join("\n");
}
