import assert from "node:assert/strict";
import { test } from "node:test";

import { Wadi, becomes, newContext } from "./harness.js";
import { serve, siteFiles } from "./hosts.js";

const FIRST = siteFiles();
const RELEASE = Object.keys(FIRST).find((path) => path.startsWith("assets-")).split("/")[0];
const NEXT = "assets-next";
const SECOND = Object.fromEntries(
  Object.entries(FIRST).map(([path, body]) => [path.replace(RELEASE, NEXT), path.includes("/") ? body : `${body}`.replaceAll(RELEASE, NEXT)]),
);

/** Visits a copy of the site, and waits until it is kept for use offline. */
async function visit(t) {
  const site = await serve(t, FIRST);
  const wadi = new Wadi(await (await newContext(t, { serviceWorkers: "allow" })).newPage());
  await wadi.page.addInitScript(() => {
    const register = navigator.serviceWorker.register.bind(navigator.serviceWorker);
    navigator.serviceWorker.register = (script) => {
      globalThis.verdictAtRegistration = document.querySelector(".verdict")?.textContent;
      return register(script);
    };
  });
  await wadi.page.goto(site.url);
  await becomes(() => wadi.page.evaluate(() => navigator.serviceWorker.controller?.state), "activated");
  return { site, wadi };
}

/** Has the browser look for a new release, and gives the state that it comes to. */
function update(page) {
  return page.evaluate(async () => {
    const { installing } = await (await navigator.serviceWorker.ready).update();
    await new Promise((resolve) => installing.addEventListener("statechange", resolve));
    return installing.state;
  });
}

/** Loads the page again, and gives the releases that its files came from. */
async function releasesLoaded(wadi) {
  await wadi.page.reload();
  await becomes(wadi.verdict, "Rendered");
  const urls = await wadi.page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
  return [...new Set([...urls, ...wadi.page.workers().map((it) => it.url())].flatMap((url) => url.match(/assets-\w+/) ?? []))];
}

test("after one visit all of the site works offline, and keeping it waits for the first output", async (t) => {
  const { site, wadi } = await visit(t);
  assert.equal(await wadi.page.evaluate(() => globalThis.verdictAtRegistration), "Rendered");
  site.stop();
  assert.deepEqual(await releasesLoaded(wadi), [RELEASE]);
  await wadi.click("Share");
  await wadi.page.goto(await wadi.copy("Copy link"));
  await becomes(wadi.outputText, /password {2}= xxxxxxx-xxxxx/);
  await wadi.click("Close");
  await wadi.openExample("Two tasks");
  await becomes(wadi.outputText, /listen/);
  await wadi.page.goto(`${site.url}pitfalls.html`);
  await becomes(new Wadi(wadi.page.locator("wadi-embed").first().frameLocator("iframe")).verdict, "Task would be killed");
});

test("an open tab keeps its release, a reload gets the whole of the next, and the old one then goes", async (t) => {
  const { site, wadi } = await visit(t);
  site.files = SECOND;
  assert.equal(await update(wadi.page), "installed");
  await wadi.click("Share");
  assert.match(await wadi.copy("Copy link"), /#v1=/);
  assert.deepEqual(await releasesLoaded(wadi), [NEXT]);

  site.stop();
  const context = wadi.page.context();
  await wadi.page.close();
  await becomes(async () => (await context.serviceWorkers().at(-1).evaluate(() => caches.keys())).length, 1);
  const later = new Wadi(await context.newPage());
  await later.page.goto(site.url);
  assert.deepEqual(await releasesLoaded(later), [NEXT]);
});

test("a release that is only half published is not kept", async (t) => {
  const { site, wadi } = await visit(t);
  site.files = { ...SECOND, "index.html": FIRST["index.html"] };
  assert.equal(await update(wadi.page), "redundant");
  site.stop();
  assert.deepEqual(await releasesLoaded(wadi), [RELEASE]);
});

test("every page has the policy, which refuses inline scripts and requests to another origin", async (t) => {
  const [site, other] = [await serve(t, FIRST), await serve(t, { "index.html": "other" }, "localhost")];
  const context = await newContext(t);
  // Here the policy is meant to be broken.
  context.removeAllListeners("console");
  const page = await context.newPage();
  for (const path of Object.keys(FIRST).filter((path) => path.endsWith(".html"))) {
    await page.goto(site.url + path);
    const ran = await page.evaluate(async (url) => {
      document.head.append(Object.assign(document.createElement("script"), { text: "window.ran = true" }));
      await fetch(url, { mode: "no-cors" }).catch(() => {});
      return window.ran;
    }, other.url);
    assert.deepEqual([ran, other.asked], [undefined, []], path);
  }
});
