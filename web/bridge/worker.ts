// Runs the engine off the page's thread. The light build serves until a scenario needs what it leaves out, or is large.
import type { Call, Reply } from "./protocol";

type Engine = Record<string, ((...args: unknown[]) => unknown) | undefined>;

interface Report {
  files: Record<string, unknown>;
  diagnostics: { code: string }[];
  jobs?: Record<string, Report>;
}

/** The complete build is also the faster one, which shows from about this many characters of scenario and output. */
const LARGE = 200_000;
const TRANSFER = "transfer.";

async function load(script: string): Promise<Engine> {
  const module = await import(new URL(script, import.meta.url).href);
  await module.default();
  return module;
}

function isIncomplete({ diagnostics, jobs = {} }: Report): boolean {
  return diagnostics.some(({ code }) => code === "engine-incomplete") || Object.values(jobs).some(isIncomplete);
}

function addLength(sum: number, text: unknown): number {
  return sum + (typeof text === "string" ? text.length : 0);
}

function send(reply: Reply): void {
  postMessage(reply);
}

let engine = load("light/wadi.js");
let complete: Promise<Engine> | undefined;
const loadComplete = (): Promise<Engine> => (complete ??= load("complete/wadi.js"));
let transfer: Promise<Engine> | undefined;

/** The module that has a method, and the method's name there. */
async function find(method: string): Promise<[Engine, string]> {
  if (method.startsWith(TRANSFER)) return [await (transfer ??= load("transfer.js")), method.slice(TRANSFER.length)];
  if (!(await engine)[method]) engine = loadComplete();
  return [await engine, method];
}

async function run({ method, args }: Call): Promise<unknown> {
  const [module, name] = await find(method);
  const exported = module[name];
  if (!exported) throw new Error(`the engine has no ${method}`);
  send({ kind: "working" });
  return exported(...args);
}

async function answer(call: Call): Promise<unknown> {
  const value = await run(call);
  if (call.method !== "render") return value;
  if (isIncomplete(value as Report)) {
    send({ kind: "loading" });
    engine = loadComplete();
    return run(call);
  }
  if (!complete && [...call.args, ...Object.values((value as Report).files)].reduce(addLength, 0) > LARGE) {
    // The light build goes on serving until then, and for good if the other cannot be had.
    loadComplete().then((loaded) => (engine = Promise.resolve(loaded)), console.warn);
  }
  return value;
}

onmessage = ({ data }: MessageEvent<Call>) => {
  answer(data).then(
    (value) => send({ kind: "done", value }),
    (error: unknown) => send({ kind: "failed", reason: String(error) }),
  );
};
