import assert from "node:assert/strict";
import { test } from "node:test";

import { becomes, open, template } from "./harness.js";

/** By title, what an example renders, or else its verdict, what Problems says and perhaps what it renders. */
const OUTCOMES = {
  "All three stores": /Corner Shop\nlog_level = debug\npassword {2}= correct-horse\n.*\["eu-west","us-east"\]\n\nserver 192\.0\.2\.11:5432/,
  "Three encodings": /a string, foo = bar\n.*a string, foo = bar\n.*a dependency\.NomadVarItem, foo = bar/,
  "Consul keys": /runs 2 workers[^]*reviews is off[^]*"express": "on"/,
  "Consul services": /\.11:8080;\n.*\.12:8080; # canary\n\}/,
  "Vault secrets": /version 2: second\n.*version 1: first\nkv-v1: plain/,
  "Database credentials": /v-shop-x7:A1a-temporary@db[^]*3600s/,
  "Vault Agent in Kubernetes": ["Rendered on Vault Agent", /No problems/],
  "Nomad variables and services": /colour = teal[^]*threads = 8\ncache = 192\.0\.2\.21:6379/,
  "An env file": /DB_PASSWORD="plum#\\"tree\\""/,
  "An item is not a string": ["Task would be killed", /got dependency\.NomadVarItem/],
  "The empty first pass": ["Task would be killed", /nil pointer evaluating/],
  "Waiting for data": ["Task would wait for ever", /kv\.block\(shop\/name\)/],
  "No vault block": ["Task would be killed", /permission denied/],
  "Two tasks": /Corner Shop\nlisten {4}= :\d+\nlog_level = info/,
  "A file in the secrets folder": ["Rendered", /1 hint[^]*env-file-not-read/, /^FOO=BAR\n$/],
  "An env file in the secrets folder": /^FOO=BAR\n$/,
  "A reload and a restart": /\.11:8080;\n.*\.12:8080;/,
  "A config that stops following": ["Rendered", /deleted-entry-kept[^]*templates-frozen/],
  "Variables from three stores": /count = 2[^]*regions {2}= eu-west us-east\n +currency = EUR/,
  "The type decides": /string "\{\\"cpu\\": 250\}"\n.*map \{"cpu":250\}\n.* 250/,
  "One text, three types": ["Pack would be rejected", /as_number/],
};

test("every example has its outcome", async (t) => {
  const wadi = await open(t, template(""), { viewport: { width: 1360, height: 1400 } });
  await wadi.click("Examples");
  assert.deepEqual(await wadi.dialog.locator("strong").allInnerTexts(), Object.keys(OUTCOMES));
  await wadi.page.keyboard.press("Escape");

  for (const [title, outcome] of Object.entries(OUTCOMES)) {
    await t.test(title, async () => {
      await wadi.openExample(title);
      const [verdict, problems, output] = Array.isArray(outcome) ? outcome : ["Rendered", /No problems/, outcome];
      if (output) await becomes(wadi.outputText, output);
      await becomes(wadi.problemsText, problems);
      await becomes(wadi.verdict, verdict);
    });
  }
});

test("each mode starts with sources that render", async (t) => {
  const wadi = await open(t, template(""));
  for (const [mode, output] of [["Job", /^name = world/], ["Pack", /workers = 2/]]) {
    await wadi.click(mode);
    await becomes(wadi.outputText, output);
    await becomes(wadi.problemsText, /No problems/);
  }
});
