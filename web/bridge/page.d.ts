export default function start(options: { module_or_path: Promise<WebAssembly.Module> | URL }): Promise<unknown>;
