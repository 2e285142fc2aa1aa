// Starts the page. `page.js` is the module that wasm-bindgen makes of the Rust crate.
import { findHub } from "./hub-finder";
import start from "./page.js";

start({ module_or_path: findHub()?.page ?? new URL("page_bg.wasm", import.meta.url) }).catch((error: unknown) => {
  const splash = document.querySelector(".splash");
  if (splash) splash.textContent = `Wadi could not start (${String(error)}). Reload the page to try again.`;
});
