// Runs in a hidden frame beside a page's embeds, and gives them all one engine and one download of the page's module.
import { callEngine } from "./engine";
import { RELEASE } from "./hub-finder";

window.wadiHub = { release: RELEASE, callEngine, page: compile("page_bg.wasm") };

/** Not streamed, since that needs a server that knows the media type. */
async function compile(path: string): Promise<WebAssembly.Module> {
  const response = await fetch(RELEASE + path);
  return WebAssembly.compile(await response.arrayBuffer());
}
