// Loads the WebAssembly modules that lie beside the scripts.

export type Module = Record<string, ((...args: unknown[]) => unknown) | undefined>;

export async function load(script: string): Promise<Module> {
  const module = await import(new URL(script, import.meta.url).href);
  await module.default();
  return module;
}

let transfer: Promise<Module> | undefined;

export function loadTransfer(): Promise<Module> {
  return (transfer ??= load("transfer.js"));
}
