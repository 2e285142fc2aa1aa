// Times keystroke to updated output. It is a measurement, not a test:
//   cargo xtask test browser tests/browser/keystroke.bench.js
import { test } from "node:test";

import { becomes, job, open, template } from "./harness.js";

const WARM_UP = 30;
const KEYSTROKES = 200;
const TYPING_PAUSE_MS = 60;

const task = (index) => `    task "t${index}" {
      driver = "docker"
      config {
        image = "shop:1.4"
      }
      vault {}
      template {
        destination = "local/app.conf"
        data        = <<-EOT
          typed
          name = {{ key "app/key${index}" | toUpper }}
          {{ with secret "secret/data/app" }}password = {{ .Data.data.password | toJSON }}{{ end }}
          {{ range service "web" }}
          server {{ .Address }}:{{ .Port }}
          {{ end }}
        EOT
      }
    }
`;

function stores(keys) {
  const kv = Object.fromEntries(Array.from({ length: keys }, (_, index) => [`app/key${index}`, `value ${index}`]));
  const services = Array.from({ length: 5 }, (_, index) => ({ name: "web", id: `web-${index}`, port: 8000 + index }));
  const mounts = { secret: { type: "kv-v2", secrets: { app: { password: "x" } } } };
  return { consul: { kv, services }, vault: { mounts } };
}

const JOBSPEC = `job "shop" {\n  group "web" {\n${Array.from({ length: 17 }, (_, index) => task(index)).join("")}  }\n}\n`;
const WORKLOADS = {
  "a 310-line jobspec of 17 tasks": job(JOBSPEC, { stores: stores(20) }),
  "a template over 10,000 keys": template('typed\n{{ key "app/key1" }}', { stores: stores(10_000) }),
  "5 MB of output": template(`typed\n{{ range loop 50000 }}${"x".repeat(99)}\n{{ end }}`),
};

for (const [name, scenario] of Object.entries(WORKLOADS)) {
  test(name, async (t) => {
    const wadi = await open(t, scenario);
    await becomes(wadi.outputText, /^typed/);
    await wadi.source.locator(".cm-line", { hasText: "typed" }).first().click();
    await wadi.page.keyboard.press("End");
    await wadi.output.locator(".cm-content").evaluate((output) => {
      let pressed;
      addEventListener("keydown", (event) => {
        pressed = event.timeStamp;
        globalThis.latency = new Promise((resolve) => (globalThis.updated = resolve));
      }, true);
      const observer = new MutationObserver(() => globalThis.updated?.(performance.now() - pressed));
      observer.observe(output, { subtree: true, childList: true, characterData: true });
    });

    const times = [];
    for (let keystroke = 0; keystroke < WARM_UP + KEYSTROKES; keystroke++) {
      await wadi.page.keyboard.press(keystroke % 2 ? "Backspace" : "x");
      times.push(await wadi.page.evaluate(() => globalThis.latency));
      await wadi.page.waitForTimeout(TYPING_PAUSE_MS);
    }
    const sorted = times.slice(WARM_UP).sort((a, b) => a - b);
    const percentile = (share) => sorted[Math.floor(share * KEYSTROKES)].toFixed(1);
    t.diagnostic(`median ${percentile(0.5)} ms, 95th percentile ${percentile(0.95)} ms`);
  });
}
