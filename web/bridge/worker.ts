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
let hasArrived = false;
let transfer: Promise<Engine> | undefined;

/** The light build goes on serving until the complete one is there, and for good if that cannot be had. */
function loadComplete(): Promise<Engine> {
  if (!complete) {
    complete = load("complete/wadi.js");
    void complete
      .then((loaded) => (engine = Promise.resolve(loaded)), console.warn)
      .then(() => {
        hasArrived = true;
        send({ kind: "arrived" });
      });
  }
  return complete;
}

/** The module that has a method, and the method's name there. */
async function find(method: string): Promise<[Engine, string]> {
  if (method.startsWith(TRANSFER)) return [await (transfer ??= load("transfer.js")), method.slice(TRANSFER.length)];
  return [await ((await engine)[method] ? engine : loadComplete()), method];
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
  if ([...call.args, ...Object.values((value as Report).files)].reduce(addLength, 0) > LARGE) void loadComplete();
  return value;
}

async function reply(call: Call): Promise<Reply> {
  const isAid = !call.method.startsWith(TRANSFER) && !(await engine)[call.method];
  if (!isAid || hasArrived) return { kind: "done", value: await answer(call) };
  // Typing asks for completions, and its output must not wait for their download.
  void loadComplete();
  return { kind: "postponed" };
}

onmessage = ({ data }: MessageEvent<Call>) => {
  reply(data).then(send, (error: unknown) => send({ kind: "failed", reason: String(error) }));
};
