// Loads the editor's aids, which typing does not need, and keeps trying when their download fails.
import type * as Aids from "./aids";
import { element } from "./dom";
import { firstAnswer } from "./engine";

const DRAWING_MS = 100;
const FIRST_RETRY_MS = 1000;
const LAST_RETRY_MS = 60_000;

/** The editors that have no aids yet, each by what it does when a download fails. */
const waiting = new Set<() => void>();
let hasFailed = false;
let retryNow = (): void => undefined;

function pause(milliseconds: number): Promise<void> {
  return new Promise((resume) => {
    retryNow = resume;
    setTimeout(resume, milliseconds);
  });
}

async function load(): Promise<typeof Aids> {
  // The first output is drawn before this competes for the network.
  await firstAnswer;
  await pause(DRAWING_MS);
  for (let attempt = 0; ; attempt++) {
    try {
      // A browser remembers that a module failed, so each new attempt needs a new address.
      const again = new URL(`aids.js?attempt=${attempt}`, import.meta.url).href;
      return await (attempt === 0 ? import("./aids") : (import(again) as Promise<typeof Aids>));
    } catch {
      hasFailed = true;
      for (const tell of waiting) tell();
      await pause(Math.min(FIRST_RETRY_MS * 2 ** attempt, LAST_RETRY_MS));
    }
  }
}

const loaded = load();
addEventListener("online", () => retryNow());

/** Calls `use` once the aids are there, and until then `show` with a notice if they fail. The result stops the waiting. */
export function whenAidsArrive(use: (aids: typeof Aids) => void, show: (notice: HTMLElement) => void): () => void {
  const retry = element("button", "link", "Try again");
  retry.onclick = () => retryNow();
  const notice = element("div", "banner", element("p", "", "Completion, hover and search could not be loaded."), retry);
  notice.role = "alert";
  const tell = (): void => {
    if (!notice.isConnected) show(notice);
  };
  waiting.add(tell);
  if (hasFailed) queueMicrotask(tell);
  void loaded.then((aids) => {
    hasFailed = false;
    notice.remove();
    if (waiting.delete(tell)) use(aids);
  });
  return () => void waiting.delete(tell);
}
