import assert from "node:assert/strict";
import { test } from "node:test";

import { SITE, Wadi, audit, becomes, example, open } from "./harness.js";

for (const colorScheme of ["light", "dark"]) {
  test(`axe-core finds nothing serious in the ${colorScheme} theme`, async (t) => {
    const wadi = await open(t, undefined, { colorScheme });
    const situations = {
      "the opening page": () => wadi.entry("shop/name").getByText("read", { exact: true }).waitFor(),
      "the wire view": () => wadi.click("On the wire"),
      "a template's view": () => wadi.click("As a template sees it"),
      "the examples": () => wadi.click("Examples"),
      "the functions": async () => {
        await wadi.page.keyboard.press("Escape");
        await wadi.click("Functions");
        await wadi.dialog.getByRole("article").first().waitFor();
      },
      "a problem and its passes": async () => {
        await wadi.page.keyboard.press("Escape");
        await wadi.openExample("An item is not a string");
        await wadi.tab("Settings");
        await wadi.tab("Passes", wadi.output);
        await wadi.output.getByText("died").waitFor();
      },
      "completion": async () => {
        await wadi.editor.press("ControlOrMeta+End");
        await wadi.type("{{ toUp");
        await wadi.page.locator(".cm-completionInfo").waitFor();
      },
      "a blocked render, and a refused value": async () => {
        await wadi.openExample("Waiting for data");
        await wadi.click("Edit");
        await wadi.click("Add service");
        await wadi.field("Port").fill("x");
        await wadi.stores.getByText("Service mesh, partitions and peerings").click();
        await wadi.stores.getByText("missing", { exact: true }).first().waitFor();
      },
      "naming a file": async () => {
        await wadi.click("Add file");
        await wadi.type("../a");
      },
      "a task's environment": async () => {
        await wadi.page.keyboard.press("Escape");
        await wadi.openExample("An env file in the secrets folder");
        await wadi.tab("Environment", wadi.output);
        await wadi.output.getByText("Set by").first().waitFor();
      },
      "a job": async () => {
        await wadi.openExample("Two tasks");
        await wadi.tab("Vault");
        await wadi.click("Edit");
        await wadi.tab("Files", wadi.output);
        await becomes(wadi.verdict, "Rendered");
      },
      "a pack": async () => {
        await wadi.openExample("Variables from three stores");
        await wadi.tab("Variables");
        await wadi.tab("Variables", wadi.output);
      },
    };
    for (const [situation, reach] of Object.entries(situations)) {
      await reach();
      await audit(wadi.page, situation);
    }
  });
}

test("the keyboard reaches every region, moves through tabs and borders, and returns from a dialog", async (t) => {
  const wadi = await open(t);
  const { keyboard } = wadi.page;
  const focused = (read) => wadi.page.evaluate(`(${read})(document.activeElement)`);
  const regions = new Set();
  for (let presses = 0; presses < 80; presses++) {
    await keyboard.press("Tab");
    regions.add(await focused((element) => element.closest("section")?.ariaLabel));
  }
  assert.deepEqual([...regions].filter(Boolean), ["Source", "Stores", "Output", "Problems"]);

  await wadi.stores.getByRole("tab", { name: "Consul" }).press("ArrowRight");
  await wadi.stores.getByRole("tabpanel", { name: "Vault" }).waitFor();

  const width = async () => Math.round((await wadi.source.boundingBox()).width);
  await wadi.page.getByRole("separator", { name: /^Width/ }).press("ArrowRight");
  await becomes(width, 748);

  await wadi.page.getByRole("button", { name: "Examples" }).press("Enter");
  await wadi.dialog.waitFor();
  await keyboard.press("Escape");
  await becomes(() => focused((element) => element.textContent), "Examples");
  assert.equal(await width(), 748, "the panes stay as they were");
});

test("a border can be dragged", async (t) => {
  const wadi = await open(t);
  await wadi.page.getByRole("separator", { name: /^Width/ }).hover({ position: { x: 0, y: 100 } });
  await wadi.page.mouse.down();
  await wadi.page.mouse.move(340, 200);
  await wadi.page.mouse.up();
  await becomes(async () => (await wadi.source.boundingBox()).width, 340);
});

test("on a phone the panes stack, and nothing is wider than the screen", async (t) => {
  const wadi = await open(t, undefined, { viewport: { width: 380, height: 740 } });
  await wadi.openExample("Two tasks");
  await becomes(wadi.outputText, /listen/);
  const boxes = await Promise.all([wadi.source, wadi.output, wadi.problems, wadi.stores].map((it) => it.boundingBox()));
  boxes.slice(1).forEach(({ y }, index) => assert.ok(y >= boxes[index].y + boxes[index].height - 1));
  assert.equal(await wadi.page.evaluate(() => document.documentElement.scrollWidth), 380);
});

test("in the width of a documentation page, each pane's tabs take one row", async (t) => {
  const wadi = await open(t, example("job-two-tasks"), { viewport: { width: 840, height: 600 } });
  for (const pane of [wadi.stores, wadi.output]) assert.ok((await pane.getByRole("tablist").boundingBox()).height < 40);
});

for (const colorScheme of ["light", "dark"]) {
  test(`axe-core finds nothing serious in sharing, importing and the guide, in the ${colorScheme} theme`, async (t) => {
    const wadi = await open(t, undefined, { colorScheme });
    await wadi.editor.press("x");
    const dialogs = {
      Share: () => wadi.dialog.getByText("The bug report").click(),
      Embed: async () => {
        await new Wadi(wadi.dialog.frameLocator("iframe")).verdict();
        await audit(wadi.page.frames()[1], "the preview");
      },
      Drafts: () => wadi.click("Delete draft"),
      Export: () => wadi.dialog.getByRole("combobox").waitFor(),
      Import: async () => {
        await wadi.upload("Choose files", { "a.env": "A=1", "b.json": '{"data":{"a":1},"lease_id":""}', "c.json": "[1," });
        await wadi.dialog.getByRole("alert").first().waitFor();
      },
    };
    for (const [name, fill] of Object.entries(dialogs)) {
      await wadi.click(name);
      await fill();
      await audit(wadi.page, name);
      await wadi.click("Close");
    }

    await wadi.page.goto(`${SITE}pitfalls.html`);
    const frame = wadi.page.locator("wadi-embed iframe").first();
    await new Wadi(frame.contentFrame()).verdict();
    await audit(wadi.page, "the guide");
    await audit(await (await frame.elementHandle()).contentFrame(), "an embed");
  });
}

test("at 1280 pixels nothing sticks out of the window", async (t) => {
  const wadi = await open(t, undefined, { viewport: { width: 1280, height: 720 } });
  const size = await wadi.page.evaluate(() => [document.documentElement.scrollWidth, document.documentElement.scrollHeight]);
  assert.deepEqual(size, [1280, 720]);
});

test("on a phone every control is large enough for a finger", async (t) => {
  const wadi = await open(t, example("job-no-vault-block"), { viewport: { width: 380, height: 740 }, hasTouch: true, isMobile: true });
  const small = await wadi.page.locator("button, select, summary, a, input:not([type=checkbox])").evaluateAll((controls) =>
    controls.filter((it) => it.checkVisibility() && it.getBoundingClientRect().height < 38).map((it) => it.outerHTML));
  assert.deepEqual(small, []);
});
