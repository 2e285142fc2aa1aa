// Small choices that a tab keeps over a reload. Where storage is blocked, they last as long as the page.

const kept = new Map<string, string>();

export function recall(key: string): string | undefined {
  try {
    return kept.get(key) ?? sessionStorage.getItem(key) ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(key: string, text: string): void {
  kept.set(key, text);
  try {
    sessionStorage.setItem(key, text);
  } catch {
    // The map has it.
  }
}
