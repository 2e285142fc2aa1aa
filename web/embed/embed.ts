// Defines `<wadi-embed>`, which shows its own children until a frame with the live example is ready to replace them.
// This is a classic script and all else loads inside frames, so the site's server needs no CORS headers.
import type { FromFrame, ToFrame } from "./messages";
import { fragmentOf } from "./scenario";

const SITE = new URL(".", (document.currentScript as HTMLScriptElement).src);
const OPTIONS = ["theme", "readonly", "panes", "target"];
/** An embed starts loading this long before it scrolls into view. */
const LOOKAHEAD = "200px";

const styles = new CSSStyleSheet();
styles.replaceSync(`
  :host { display: block }
  :host([hidden]) { display: none }
  iframe { display: block; box-sizing: content-box; width: calc(100% - 2px); border: 1px solid #8885; border-radius: 8px }
  iframe:not([height]) { height: 0; border-block: 0; visibility: hidden }
  iframe[height] ~ slot, p:empty { display: none }
`);

let hub: { frame: HTMLIFrameElement; loaded: Promise<unknown> } | undefined;

/** Adds the hidden frame whose engine all embeds share. It is outside the body, which some sites swap as they navigate. */
function startHub(): Promise<unknown> {
  if (!hub?.frame.isConnected) {
    const frame = Object.assign(document.createElement("iframe"), { src: new URL("hub.html", SITE).href });
    frame.style.setProperty("display", "none", "important");
    hub = { frame, loaded: new Promise((resolve) => frame.addEventListener("load", resolve)) };
    document.documentElement.append(frame);
  }
  return hub.loaded;
}

/** A script in the head meets an element before its children are parsed. */
const parsed = new Promise((resolve) => {
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", resolve);
  else resolve(undefined);
});

class WadiEmbed extends HTMLElement {
  static observedAttributes = ["src", "mode", ...OPTIONS];

  // Private to the language, so that nothing of the host page's can collide with them.
  readonly #root = this.attachShadow({ mode: "open" });
  readonly #fault = Object.assign(document.createElement("p"), { role: "alert" });
  readonly #watcher = new IntersectionObserver(
    (entries) => entries.some((entry) => entry.isIntersecting) && void this.#load(),
    { rootMargin: LOOKAHEAD },
  );
  #frame: HTMLIFrameElement | undefined;

  constructor() {
    super();
    this.#root.adoptedStyleSheets = [styles];
    this.#root.append(document.createElement("slot"), this.#fault);
  }

  connectedCallback(): void {
    addEventListener("message", this.#resize);
    this.#watcher.observe(this);
  }

  disconnectedCallback(): void {
    removeEventListener("message", this.#resize);
    this.#unload();
  }

  attributeChangedCallback(name: string, old: string | null, value: string | null): void {
    if (name === "theme") return this.#sendTheme();
    if (old === value || !this.isConnected) return;
    this.#unload();
    this.#watcher.observe(this);
  }

  #unload(): void {
    this.#watcher.disconnect();
    this.#frame?.remove();
    this.#frame = undefined;
    this.#fault.textContent = "";
  }

  async #load(): Promise<void> {
    this.#unload();
    const frame = (this.#frame = document.createElement("iframe"));
    try {
      const [fragment] = await Promise.all([parsed.then(() => fragmentOf(this)), startHub()]);
      const address = new URL(`embed.html?fit${fragment}`, SITE);
      for (const name of OPTIONS) {
        const value = this.getAttribute(name);
        if (value !== null) address.searchParams.set(name, value);
      }
      Object.assign(frame, { src: address.href, title: this.title || "Wadi example", allow: "clipboard-write" });
      if (frame === this.#frame) this.#root.prepend(frame);
    } catch (error) {
      if (frame === this.#frame) this.#fault.textContent = `Wadi cannot show this example: ${(error as Error).message}.`;
    }
  }

  #sendTheme(): void {
    const message: ToFrame = { wadiTheme: this.getAttribute("theme") ?? "" };
    this.#frame?.contentWindow?.postMessage(message, "*");
  }

  readonly #resize = ({ source, data }: MessageEvent<Partial<FromFrame> | null>): void => {
    if (!this.#frame || source !== this.#frame.contentWindow || typeof data?.wadiHeight !== "number") return;
    // The theme may have changed while the frame was loading.
    if (!this.#frame.height) this.#sendTheme();
    this.#frame.height = String(data.wadiHeight);
  };
}

// Each pasted snippet brings the script along.
if (!customElements.get("wadi-embed")) customElements.define("wadi-embed", WadiEmbed);
