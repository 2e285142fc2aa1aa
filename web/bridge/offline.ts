// Starts the service worker, which downloads the rest of the site, once that can no longer delay the first output.
import { firstAnswer } from "./engine";

const DELAY_MS = 500;

export function prepareOffline(): void {
  void firstAnswer.then(() => setTimeout(register, DELAY_MS));
}

async function register(): Promise<void> {
  try {
    await navigator.serviceWorker.register("service-worker.js");
  } catch {
    // Over plain HTTP, or with storage blocked, there are no service workers, and the site works only online.
  }
}
