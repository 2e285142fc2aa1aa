import load, { initSync } from "./bindings.js";

export { complete, createMissingData, exampleScenario, functions, hover, inspect, render, viewEntry } from "./bindings.js";

/** @type {typeof import("./wadi.js").default} */
export default async function init(options) {
  const source = options?.module_or_path ?? new URL("wadi_bg.wasm", import.meta.url);
  // Node's `fetch` reads no files, and merely asking whether something is a `Response` loads its HTTP client.
  const files = globalThis.process?.getBuiltinModule?.("node:fs");
  const bytes = files && source instanceof URL && source.protocol === "file:" ? files.readFileSync(source) : source;
  return files && ArrayBuffer.isView(bytes) ? initSync({ module: bytes }) : load({ module_or_path: source });
}
