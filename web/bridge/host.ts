// An embed's side of its talk with the page around it, which learns its height and nothing else.
import type { FromFrame, ToFrame } from "../embed/messages";

const root = document.documentElement;

/** Call once the embed is drawn. */
export function joinHost(): void {
  const query = new URLSearchParams(location.search);
  root.dataset.theme = query.get("theme")?.toLowerCase() ?? "";
  addEventListener("hashchange", () => location.reload());
  if (!query.has("fit")) return;

  root.dataset.fit = "";
  addEventListener("message", ({ source, data }: MessageEvent<Partial<ToFrame> | null>) => {
    if (source === parent && typeof data?.wadiTheme === "string") root.dataset.theme = data.wadiTheme.toLowerCase();
  });
  const report = () => parent.postMessage({ wadiHeight: document.body.offsetHeight } satisfies FromFrame, "*");
  // The frame is hidden until its first report, and a hidden frame's observers may not run.
  report();
  new ResizeObserver(report).observe(document.body);
}
