// The package as a user gets it: packed, installed outside the checkout, and used from JavaScript and TypeScript.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

import init, * as wadi from "../../pkg/wadi.js";
import { suites } from "./cases.js";

const inCheckout = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const project = mkdtempSync(join(tmpdir(), "wadi-package-"));
const run = (program, ...words) => execFileSync(program, words, { cwd: project, encoding: "utf8" });
after(() => rmSync(project, { recursive: true }));

const RELEASED_TYPES = `Mode Json Content Scenario Placement Fields Stores ConsulService NomadService Status Report Place Diagnostic
  Fix JobReport TaskReport TaskPath PackReport Layer Inspection Pass Sample Hover Completions FunctionInfo`.split(/\s+/);

await init();
writeFileSync(join(project, "package.json"), '{ "type": "module" }');
run("npm", "install", "--offline", "--no-audit", "--silent", `./${run("npm", "pack", "--silent", inCheckout("pkg")).trim()}`);

test("it renders in Node with no set-up but `init()`", () => {
  const scenario = { version: 1, mode: "template", files: { "main.tpl": '{{ sprig_genPrivateKey "ecdsa" | len | lt 0 }}' } };
  const program = `import init, { render } from "wadi"; await init(); console.log(render(${JSON.stringify(scenario)}).files.out);`;
  assert.equal(run("node", "--input-type=module", "--eval", program), "true\n");
});

test("its script names no file that it lacks, which would stop a bundler", () => {
  const script = readFileSync(join(project, "node_modules/wadi/wadi.js"), "utf8");
  assert.deepEqual(script.match(/(?<=(URL\(|from ?|import\()["'])[^"']+/g), ["wadi_bg.wasm"]);
});

test("`init` takes the one module in any of its forms, and every function then works", () => {
  const scenario = { version: 1, mode: "template", files: { "main.tpl": '{{ regexMatch `\\p{Greek}` "β" }}' } };
  const sources = ["bytes", "new Uint8Array(bytes).buffer", "new WebAssembly.Module(bytes)", "Promise.resolve(new Response(bytes))"];
  // The last is as in a browser, which has no files.
  for (const [source, before] of [...sources.map((source) => [source, ""]), ["bytes", "delete process.getBuiltinModule;"]]) {
    const program = `import { readFileSync } from "node:fs"; ${before}
      const { default: init, render } = await import("wadi");
      const bytes = readFileSync("node_modules/wadi/wadi_bg.wasm");
      await init({ module_or_path: ${source} });
      console.log(render(${JSON.stringify(scenario)}).files.out);`;
    assert.equal(run("node", "--input-type=module", "--eval", program), "true\n", source);
  }
});

test("its types describe real scenarios and answers, field for field", () => {
  const typed = (type, value) => `check<wadi.${type}>(${JSON.stringify(value)});`;
  const samples = suites.flatMap(([, cases]) => cases.filter((_, index) => index % 40 === 0)).map(({ scenario }) => scenario);
  const keyed = wadi.exampleScenario("key");
  const lines = [
    ...samples.flatMap((scenario) => [typed("Scenario", scenario), typed("Report", wadi.render(scenario))]),
    ...RELEASED_TYPES.map((type) => `export type Has${type} = wadi.${type};`),
    "export const said: string | undefined = wadi.render('').message;",
    "// @ts-expect-error: the types are no mere `any`.",
    typed("Status", "fine"),
    typed("Scenario", keyed),
    typed("Inspection", wadi.inspect(keyed)),
    typed("Accident", wadi.whatIf(keyed)[0]),
    typed("Hover", wadi.hover(keyed, "main.tpl", 4)),
    typed("Completions", wadi.complete(keyed, "main.tpl", 9)),
    typed("Fix", wadi.createMissingData({ ...keyed, stores: {} })),
    typed("FunctionInfo", wadi.functions("template")[0]),
  ];
  writeFileSync(join(project, "use.ts"), `import * as wadi from "wadi";\ndeclare function check<T>(value: T): void;\n${lines.join("\n")}`);
  assert.equal(run("node", inCheckout("node_modules/typescript/bin/tsc"), "--strict", "--noEmit", "--module", "nodenext", "use.ts"), "");
});

test("something that is no scenario throws an error that says why", () => {
  assert.throws(() => wadi.render("{"), /not a valid scenario/);
  assert.throws(() => wadi.render(undefined), /empty/);
  assert.throws(() => wadi.render({ version: 2, mode: "template", files: {} }), /newer Wadi/);
});
