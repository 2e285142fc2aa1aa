// Keeps one whole release for use offline. Pages come from the network while it answers, and each names the assets of
// its own release, so files of two releases never meet.

declare const self: ServiceWorkerGlobalScope;
/** The name of the assets' folder. The build fills in this and the next. */
declare const RELEASE: string;
/** The path of every file of the site, joined with commas. */
declare const FILES: string;

/** How long a page is waited for before the kept one is shown. */
const PATIENCE_MS = 3000;
const { scope } = self.registration;
/** Several copies of the site may share an origin. */
const PREFIX = `wadi ${scope} `;
const CACHE = PREFIX + RELEASE;
const pages = FILES.split(",").filter((path) => !path.startsWith(RELEASE));
const assets = FILES.split(",").filter((path) => path.startsWith(RELEASE));

async function install(): Promise<void> {
  const cache = await caches.open(CACHE);
  try {
    await cache.addAll([...assets, ...pages.map((path) => new Request(path, { cache: "no-cache" }))]);
    for (const path of pages.filter((path) => path.endsWith(".html"))) {
      const page = await (await cache.match(path))?.text();
      if (!page?.includes(RELEASE)) throw new Error(`${path} is of another release`);
    }
  } catch (error) {
    await caches.delete(CACHE);
    throw error;
  }
}

/** Runs only once every tab of the earlier release is closed, since those may yet load parts of it. */
async function activate(): Promise<void> {
  // The names are in order of creation, and a later one may be that of a release being installed.
  const names = (await caches.keys()).filter((name) => name.startsWith(PREFIX));
  await Promise.all(names.slice(0, names.indexOf(CACHE)).map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function page(request: Request, path: string): Promise<Response> {
  const kept = await caches.match(path, { cacheName: CACHE });
  if (!kept) return fetch(request);
  const fresh = fetch(request, { cache: "no-cache" }).catch(() => undefined);
  const response = await Promise.race([fresh, new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE_MS))]);
  // A copy, because a host may have redirected `index.html`, and a browser refuses to navigate to such a response.
  return response && response.status < 500 ? response : new Response(kept.body, kept);
}

async function asset(request: Request): Promise<Response> {
  return (await caches.match(request, { ignoreVary: true })) ?? fetch(request);
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(scope)) return;
  const path = request.url.slice(scope.length).replace(/[?#].*/, "") || "index.html";
  if (pages.includes(path)) event.respondWith(page(request, path));
  else if (path.startsWith("assets-")) event.respondWith(asset(request));
});

export {};
