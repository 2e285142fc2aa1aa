// The time from a change to its diagnostics in the language server, for a job of 300 lines with no mock data.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { median, printTable } from "./measuring.mjs";

const CHANGES = 200;
const task = (index) => `    task "task-${index}" {
      driver = "docker"
      config {
        image = "nginx"
      }
      template {
        destination = "local/app.conf"
        data        = <<EOT
name = {{ key "app/${index}/name" }}
port = {{ key "app/port" | parseInt }}
{{ range service "web" }}server {{ .Address }}:{{ .Port }};
{{ end }}
{{ with nomadVar "nomad/jobs/shop" }}user = {{ .user }}{{ end }}
EOT
      }
    }
`;
const job = `job "shop" {\n  group "app" {\n${Array.from({ length: 19 }, (_, index) => task(index)).join("")}  }\n}\n`;
const uri = pathToFileURL(join(tmpdir(), "wadi-bench/shop.nomad")).href;

const server = spawn(process.argv[2], ["lsp", "--no-project"], { stdio: ["pipe", "pipe", "inherit"] });
let received = "";
server.stdout.setEncoding("utf8").on("data", (text) => (received += text));

function send(method, params) {
  const body = JSON.stringify({ jsonrpc: "2.0", method, params });
  server.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
}

let version = 0;
async function change(text) {
  const start = performance.now();
  [version, received] = [version + 1, ""];
  send("textDocument/didChange", { textDocument: { uri, version }, contentChanges: [{ text }] });
  while (!received.includes(`"version":${version}}`)) await once(server.stdout, "data");
  return performance.now() - start;
}

send("textDocument/didOpen", { textDocument: { uri, languageId: "hcl", version, text: job } });
const edits = {
  "typing in a sound job": (index) => job.replace("name =", `name${index} =`),
  "typing a function's name": (index) => job.replace("parseInt", "parseInt".slice(0, 1 + (index % 8))),
};
const rows = [];
for (const [name, edited] of Object.entries(edits)) {
  const times = [];
  for (let index = 0; index < CHANGES; index++) times.push(await change(edited(index)));
  rows.push([name, { "median, ms": median(times), "95th percentile, ms": times.toSorted((a, b) => a - b)[CHANGES * 0.95] }]);
}
server.stdin.end();
printTable(rows);
