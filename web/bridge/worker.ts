// Runs the engine off the page's thread. The light build serves until a scenario needs what it leaves out.
import type { Call, Reply } from "./protocol";

type Engine = Record<string, ((...args: unknown[]) => unknown) | undefined>;

interface Report {
  diagnostics: { code: string }[];
  jobs?: Record<string, Report>;
}

async function load(script: string): Promise<Engine> {
  const module = await import(new URL(script, import.meta.url).href);
  await module.default();
  return module;
}

function isIncomplete({ diagnostics, jobs = {} }: Report): boolean {
  return diagnostics.some(({ code }) => code === "engine-incomplete") || Object.values(jobs).some(isIncomplete);
}

function send(reply: Reply): void {
  postMessage(reply);
}

let engine = load("light/wadi.js");
let transfer: Promise<Engine> | undefined;

async function run({ method, args }: Call): Promise<unknown> {
  const name = method.replace(/^transfer\./, "");
  const exported = (await (name === method ? engine : (transfer ??= load("transfer.js"))))[name];
  if (!exported) throw new Error(`the engine has no ${method}`);
  send({ kind: "working" });
  return exported(...args);
}

async function answer(call: Call): Promise<unknown> {
  const value = await run(call);
  if (call.method !== "render" || !isIncomplete(value as Report)) return value;
  send({ kind: "loading" });
  engine = load("complete/wadi.js");
  return run(call);
}

onmessage = ({ data }: MessageEvent<Call>) => {
  answer(data).then(
    (value) => send({ kind: "done", value }),
    (error: unknown) => send({ kind: "failed", reason: String(error) }),
  );
};
