// Loads each side of the comparison, and gives a function from a scenario's JSON text to its output.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

export async function loadGo(folder) {
  createRequire(import.meta.url)(`${folder}/wasm_exec.cjs`);
  const go = new globalThis.Go();
  go.run((await WebAssembly.instantiate(readFileSync(`${folder}/peer.wasm`), go.importObject)).instance);
  return globalThis.goRender;
}

export async function loadWadi(folder) {
  const wadi = await import(pathToFileURL(`${folder}/wadi.js`));
  await wadi.default({ module_or_path: readFileSync(`${folder}/wadi_bg.wasm`) });
  return (text) => wadi.render(text).files.out;
}
