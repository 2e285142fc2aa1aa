// Frames of one origin can reach each other, so an embed finds the hub with no help from the page around them.

export interface Hub {
  release: string;
  page: Promise<WebAssembly.Module>;
  callEngine(lane: string, method: string, args: unknown[]): Promise<unknown>;
}

declare global {
  interface Window {
    wadiHub?: Hub;
  }
}

/** The address of the assets' folder, whose name differs between releases. */
export const RELEASE = new URL(".", import.meta.url).href;

export function findHub(): Hub | undefined {
  if (!document.documentElement.hasAttribute("data-embed")) return undefined;
  for (let index = 0; index < parent.length; index++) {
    try {
      const hub = parent[index]?.wadiHub;
      if (hub?.release === RELEASE) return hub;
    } catch {
      // That frame is of another origin.
    }
  }
  return undefined;
}
