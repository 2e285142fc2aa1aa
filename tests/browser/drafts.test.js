import assert from "node:assert/strict";
import { test } from "node:test";

import { SITE, Wadi, becomes, link, newContext, open, template } from "./harness.js";

async function newTab(context, address = SITE) {
  const wadi = new Wadi(await context.newPage());
  await wadi.page.goto(address);
  await wadi.verdict();
  return wadi;
}

/** The template of each stored draft, sorted. */
function stored(wadi) {
  const read = () => Object.values(localStorage).map((text) => JSON.parse(JSON.parse(text).scenarios[0]).files["main.tpl"]);
  return async () => (await wadi.page.evaluate(read)).sort();
}

test("a draft survives an instant reload, with the sources of every mode, and stays one draft", async (t) => {
  const wadi = await open(t);
  assert.deepEqual(await stored(wadi)(), []);
  await wadi.click("Job");
  await wadi.paste("my job");
  await wadi.click("Template");
  await wadi.paste("first");
  await wadi.page.reload();
  await becomes(wadi.outputText, "first");
  await wadi.click("Job");
  await becomes(wadi.sourceText, "my job");

  const context = wadi.page.context();
  await wadi.click("Template");
  await wadi.page.goto("about:blank");
  const later = await newTab(context);
  await later.paste("second");
  await becomes(stored(later), ["second"]);
  assert.equal(await later.page.evaluate(() => JSON.parse(Object.values(localStorage)[0]).version), 1);
});

test("opening and editing a link or an example leaves the draft whole", async (t) => {
  const wadi = await open(t);
  await wadi.paste("mine");
  await wadi.page.goto(link(template("linked")));
  await becomes(wadi.outputText, "linked");
  await wadi.click("Job");
  await wadi.page.reload();
  await becomes(wadi.notice, /earlier work is in Drafts/);
  assert.deepEqual([await wadi.sourceText(), await stored(wadi)()], ["linked", ["mine"]]);

  await wadi.paste("linked, edited");
  await becomes(() => wadi.page.url(), SITE);
  await wadi.openExample("Consul keys");
  await wadi.paste("example, edited");
  await becomes(stored(wadi), ["example, edited", "linked, edited", "mine"]);

  await wadi.click("Drafts");
  await wadi.dialog.getByRole("button", { name: /^Template: mine/ }).click();
  await becomes(wadi.outputText, "mine");
  await wadi.page.reload();
  await becomes(wadi.outputText, "mine");
});

for (const order of ["the second tab edits first", "the first tab edits first"]) {
  test(`two tabs keep their own work when ${order}`, async (t) => {
    const context = await newContext(t);
    const one = await newTab(context);
    await one.paste("one");
    await becomes(stored(one), ["one"]);
    const two = await newTab(context);
    assert.equal(await two.sourceText(), "one");
    const first = order.includes("first tab") ? "one again" : "one";
    await one.paste(first);
    await becomes(stored(one), [first]);
    await two.paste("two");
    await becomes(stored(one), [first, "two"]);
    for (const [tab, text] of [[one, first], [two, "two"]]) {
      await tab.page.reload();
      await becomes(tab.outputText, text);
    }
  });
}

test("drafts are deleted one by one or all at once, after a question", async (t) => {
  const wadi = await open(t);
  for (const text of ["a", "b", "c"]) {
    await wadi.openExample("Consul keys");
    await wadi.paste(text);
  }
  await wadi.click("Drafts");
  await wadi.click("Delete draft", wadi.dialog.getByRole("listitem").filter({ hasText: "Template: b" }));
  await wadi.click("Delete");
  await wadi.click("Clear all drafts");
  await wadi.click("Keep");
  await becomes(stored(wadi), ["a", "c"]);
  await wadi.click("Clear all drafts");
  await wadi.click("Delete");
  await wadi.dialog.getByText("There are no drafts.").waitFor();
  await wadi.page.reload();
  await becomes(wadi.outputText, /Corner Shop/);
  assert.deepEqual(await stored(wadi)(), []);
});

for (const [draft, message] of [['{"version":2,"saved":1}', /version 2 and needs a newer Wadi/], ['{"vers', /damaged/]]) {
  test(`the draft ${draft} is reported, and neither opened nor overwritten`, async (t) => {
    const wadi = await open(t);
    await wadi.page.evaluate((draft) => localStorage.setItem("wadi-draft:1", draft), draft);
    await wadi.page.reload();
    await becomes(wadi.notice, message);
    await wadi.paste("new");
    await becomes(() => wadi.page.evaluate(() => [localStorage.length, localStorage.getItem("wadi-draft:1")]), [2, draft]);
  });
}

/** Fills the storage to the last byte, under one key. */
function fill(wadi, key) {
  return wadi.page.evaluate((key) => {
    for (let size = 1 << 23, filler = ""; size >= 1; size /= 2) {
      try {
        localStorage.setItem(key, filler + "x".repeat(size));
        filler += "x".repeat(size);
      } catch {
        // Half as much may fit.
      }
    }
  }, key);
}

test("full storage gets a notice, keeps the last draft, and saving resumes when there is room", async (t) => {
  const wadi = await open(t);
  await wadi.paste("small");
  await becomes(stored(wadi), ["small"]);
  await fill(wadi, "filler");
  await wadi.paste("rather larger");
  await becomes(wadi.notice, /not being saved.*storage is full/);
  await wadi.page.evaluate(() => localStorage.removeItem("filler"));
  assert.deepEqual(await stored(wadi)(), ["small"]);
  await wadi.paste("with room");
  await becomes(stored(wadi), ["with room"]);
  await becomes(wadi.notice, "");
});

test("the notice stays for as long as saving fails, and deleting a draft saves all that waited", async (t) => {
  const wadi = await open(t, template(""));
  await fill(wadi, "wadi-draft:1");
  await wadi.editor.pressSequentially("first");
  await becomes(wadi.notice, /Your work is not being saved/);
  await wadi.click("New");
  await becomes(wadi.notice, /Started a blank[^]*earlier work.*not being saved/);
  await wadi.click("Dismiss");
  await wadi.editor.pressSequentially("second");
  await becomes(wadi.notice, /^Your work is not being saved/);

  const asking = wadi.page.waitForEvent("dialog");
  await wadi.page.close({ runBeforeUnload: true });
  await (await asking).dismiss();

  await wadi.click("Open drafts");
  await wadi.dialog.getByText(/not being saved/).click();
  await wadi.click("Delete draft");
  await wadi.click("Delete");
  await becomes(stored(wadi), ["first", "second"]);
  await becomes(wadi.notice, "");
  await becomes(() => wadi.dialog.getByRole("listitem").count(), 2);
});

test("looking at examples and modes makes no draft, in this tab or another", async (t) => {
  const wadi = await open(t);
  await wadi.paste("mine");
  await becomes(stored(wadi), ["mine"]);
  const other = await newTab(wadi.page.context());
  await other.click("Pack");
  for (const title of ["Consul keys", "Two tasks"]) {
    await wadi.openExample(title);
    for (const mode of ["Job", "Pack", "Template"]) await wadi.click(mode);
  }
  for (const tab of [other, wadi]) {
    await tab.click("Drafts");
    await becomes(() => tab.dialog.getByRole("listitem").count(), 1);
  }
});

test("drafts of one example are told apart by their last edits, whatever mode they were left in", async (t) => {
  const wadi = await open(t);
  await wadi.openExample("Two tasks");
  await wadi.editor.press("ControlOrMeta+End");
  await wadi.type("# with a note");
  await wadi.click("Pack");
  await wadi.openExample("Two tasks");
  await wadi.field("Value of shop/name").pressSequentially("hush");
  await wadi.page.reload();
  await wadi.click("Template");
  await wadi.click("Drafts");
  const [newer, older] = await wadi.dialog.getByRole("listitem").allInnerTexts();
  assert.match(newer, /^Job: shop\s+open\s+Last edit: Consul key shop\/name\s.*from the example “Two tasks”$/);
  assert.match(older, /^Job: shop\s+Last edit: job\.nomad\.hcl, line \d+: # with a note\s.*from the example “Two tasks”$/);

  const focused = () => wadi.page.evaluate(() => document.activeElement.innerText || document.activeElement.ariaLabel);
  await wadi.dialog.getByRole("button", { name: "Delete draft" }).first().press("Enter");
  await wadi.type("\t\t\n");
  await becomes(focused, "Delete draft");
  await wadi.type("\n\t\n");
  await becomes(focused, /with a note/);
});

test("blocked storage gets a notice, and the page works", async (t) => {
  const context = await newContext(t);
  await context.addInitScript(() => {
    const get = () => {
      throw new DOMException("Access is denied for this document.", "SecurityError");
    };
    for (const name of ["localStorage", "sessionStorage"]) Object.defineProperty(window, name, { get });
  });
  const wadi = await newTab(context);
  await wadi.paste("unsaved");
  await becomes(wadi.notice, /not being saved.*blocks storage/);
  await wadi.click("Drafts");
  assert.equal(JSON.parse((await wadi.download("Save to a file")).text).files["main.tpl"], "unsaved");
});
