// Runs the engine and the transfer module off the page's thread.
import { type Module, load, loadTransfer } from "./modules";
import type { Call, Reply } from "./protocol";

const TRANSFER = "transfer.";

function send(reply: Reply): void {
  postMessage(reply);
}

/** Keys, certificates, time zones and the like, which are fetched when the engine first asks for them. */
let rare: Module | undefined;
let lacksRare = false;

const engine = load("wadi").then((module) => {
  module.connectRare?.((request: Uint8Array) => {
    lacksRare = !rare;
    return rare?.answer?.(request) ?? new Uint8Array();
  });
  return module;
});

/** The module that has a method, and the method's name there. */
async function find(method: string): Promise<[Module, string]> {
  if (method.startsWith(TRANSFER)) return [await loadTransfer(), method.slice(TRANSFER.length)];
  return [await engine, method];
}

async function answer(call: Call): Promise<unknown> {
  const [module, name] = await find(call.method);
  const exported = module[name];
  if (!exported) throw new Error(`the engine has no ${call.method}`);
  send({ kind: "working" });
  const value = exported(...call.args);
  if (!lacksRare) return value;
  send({ kind: "loading" });
  rare = await load("rare");
  lacksRare = false;
  return answer(call);
}

onmessage = ({ data }: MessageEvent<Call>) => {
  answer(data).then(
    (value) => send({ kind: "done", value }),
    (error: unknown) => send({ kind: "failed", reason: String(error) }),
  );
};
