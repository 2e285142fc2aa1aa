import load from "./bindings.js";

export { complete, createMissingData, exampleScenario, functions, hover, inspect, render, viewEntry } from "./bindings.js";

/** @type {typeof import("./wadi.js").default} */
export default function init(options) {
  const url = new URL("wadi_bg.wasm", import.meta.url);
  // Node's `fetch` reads no files.
  const source = () => (url.protocol === "file:" ? globalThis.process.getBuiltinModule("node:fs").readFileSync(url) : url);
  return load(options ?? { module_or_path: source() });
}
