import loadEngine, { connectRare, initSync as startEngine } from "./bindings.js";
import loadRare, { answer, initSync as startRare } from "./rare.js";

export { compareTargets, complete, createMissingData, exampleScenario, functions, hover, inspect, render, viewEntry, whatIf } from "./bindings.js";

const files = globalThis.process?.getBuiltinModule?.("node:fs");

/** Node's `fetch` reads no files, and merely asking whether something is a `Response` loads its HTTP client. */
async function compile(source) {
  if (files && source instanceof URL && source.protocol === "file:") return compile(files.readFileSync(source));
  if (typeof source === "string" || source instanceof URL || source.method) return compile(await fetch(source));
  if (source.arrayBuffer) return compile(await source.arrayBuffer());
  if (source instanceof WebAssembly.Module) return source;
  return files ? new WebAssembly.Module(source) : WebAssembly.compile(source);
}

async function start(source) {
  const module = await compile(await source);
  const rareBytes = () => WebAssembly.Module.customSections(module, "rare")[0];
  // A browser's main thread may not compile on the spot, as Node may once a template needs it.
  let rare = files ? undefined : await loadRare({ module_or_path: rareBytes() });
  const engine = files ? startEngine({ module }) : await loadEngine({ module_or_path: module });
  connectRare((request) => {
    rare ??= startRare({ module: rareBytes() });
    return answer(request);
  });
  return engine;
}

let started;

/** @type {typeof import("./wadi.js").default} */
export default async function init(options) {
  return (started ??= await start(options?.module_or_path ?? new URL("wadi_bg.wasm", import.meta.url)));
}
