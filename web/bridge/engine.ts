// The page's side of the engine's worker: it queues calls, drops outdated ones, and replaces a worker that fails.
import { findHub } from "./hub-finder";
import type { Call, Reply } from "./protocol";

/** The engine's own limits end any call within about a second, so one that takes this long has hung. */
const PATIENCE_MS = 10_000;
/** The lane of the render that follows a keystroke, which goes before all others. */
const URGENT_LANE = "render";

interface Pending {
  lane: string;
  call: Call;
  resolve(value: unknown): void;
  reject(reason: string): void;
}

const waiting = new Map<string, Pending>();
let running: Pending | undefined;
let watchdog: number | undefined;
const hub = findHub();
/** Keeps this embed's lanes apart from those of the others that use the hub. */
const caller = Math.random();
// Started at once, so that the engine downloads while the page does.
let worker: Worker | undefined = hub ? undefined : startWorker();

let answered: () => void;
/** Resolves once the engine has answered anything, or failed to. */
export const firstAnswer = new Promise<void>((resolve) => (answered = resolve));

/**
 * Calls one of the engine's exports. A call that still waits when another enters its lane resolves to `undefined`,
 * so fast typing never builds a backlog.
 */
export function callEngine(lane: string, method: string, args: unknown[]): Promise<unknown> {
  if (hub) {
    // The copy belongs to this frame, where the hub's own objects would fail `instanceof`.
    const answer = Promise.resolve(hub.callEngine(`${caller} ${lane}`, method, args));
    return answer.then((value) => structuredClone(value)).finally(answered);
  }
  return new Promise((resolve, reject) => {
    waiting.get(lane)?.resolve(undefined);
    waiting.set(lane, { lane, call: { method, args }, resolve, reject });
    sendNext();
  });
}

function sendNext(): void {
  if (running) return;
  running = waiting.get(URGENT_LANE) ?? waiting.values().next().value;
  if (!running) return;
  waiting.delete(running.lane);
  worker ??= startWorker();
  worker.postMessage(running.call);
}

function startWorker(): Worker {
  const started = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  started.onmessage = ({ data }: MessageEvent<Reply>) => receive(data);
  started.onerror = () => receive({ kind: "failed", reason: "its worker could not run" });
  return started;
}

function receive(reply: Reply): void {
  clearTimeout(watchdog);
  switch (reply.kind) {
    case "loading":
      return;
    case "working":
      watchdog = setTimeout(receive, PATIENCE_MS, { kind: "failed", reason: "it did not answer in time" });
      return;
    case "done":
      running?.resolve(reply.value);
      break;
    case "failed":
      // A trap leaves the engine's memory in no state to be trusted.
      worker?.terminate();
      worker = undefined;
      running?.reject(reply.reason);
  }
  running = undefined;
  answered();
  sendNext();
}
