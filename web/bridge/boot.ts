// Starts the page. `page.js` is the module that Trunk makes of the Rust crate.
import start from "./page.js";

start().catch((error: unknown) => {
  const splash = document.querySelector(".splash");
  if (splash) splash.textContent = `Wadi could not start (${String(error)}). Reload the page to try again.`;
});
