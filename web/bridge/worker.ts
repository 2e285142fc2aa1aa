// Runs the engine and the transfer module off the page's thread.
import type { Call, Reply } from "./protocol";

type Module = Record<string, ((...args: unknown[]) => unknown) | undefined>;

const TRANSFER = "transfer.";

async function load(script: string): Promise<Module> {
  const module = await import(new URL(script, import.meta.url).href);
  await module.default();
  return module;
}

function send(reply: Reply): void {
  postMessage(reply);
}

const engine = load("wadi.js");
let transfer: Promise<Module> | undefined;

/** The module that has a method, and the method's name there. */
async function find(method: string): Promise<[Module, string]> {
  if (method.startsWith(TRANSFER)) return [await (transfer ??= load("transfer.js")), method.slice(TRANSFER.length)];
  return [await engine, method];
}

async function answer({ method, args }: Call): Promise<unknown> {
  const [module, name] = await find(method);
  const exported = module[name];
  if (!exported) throw new Error(`the engine has no ${method}`);
  send({ kind: "working" });
  return exported(...args);
}

onmessage = ({ data }: MessageEvent<Call>) => {
  answer(data).then(
    (value) => send({ kind: "done", value }),
    (error: unknown) => send({ kind: "failed", reason: String(error) }),
  );
};
