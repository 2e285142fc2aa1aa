// Plain static servers on further loopback origins. They send no CORS header and let nothing be cached.
import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join, relative } from "node:path";

const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** The built site's files by path. */
export function siteFiles() {
  const entries = readdirSync("dist", { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = entries.map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [relative("dist", path), readFileSync(path)]));
}

/** Serves `host.files`, which a test may change, and lists in `host.asked` the paths that were asked for. */
export async function serve(t, files, hostname = "127.0.0.1") {
  const host = { files, asked: [] };
  const server = createServer((request, response) => {
    const path = request.url.slice(1).replace(/\?.*/, "") || "index.html";
    host.asked.push(path);
    const body = host.files[path];
    response.writeHead(body ? 200 : 404, { "Content-Type": TYPES[extname(path)] ?? "text/plain", "Cache-Control": "no-store" });
    response.end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  host.url = `http://${hostname}:${server.address().port}/`;
  host.stop = () => server.close().closeAllConnections();
  t.after(host.stop);
  return host;
}
