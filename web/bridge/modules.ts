// Loads the WebAssembly modules that lie beside the scripts.

export type Module = Record<string, ((...args: unknown[]) => unknown) | undefined>;

export async function load(name: string): Promise<Module> {
  const module = await import(new URL(`${name}.js`, import.meta.url).href);
  await module.default({ module_or_path: new URL(`${name}_bg.wasm`, import.meta.url) });
  return module;
}

let transfer: Promise<Module> | undefined;

/** After a failure, the next call tries again. */
export function loadTransfer(): Promise<Module> {
  return (transfer ??= load("transfer").catch((error: unknown) => {
    transfer = undefined;
    throw error;
  }));
}
