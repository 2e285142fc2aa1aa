// Times a keystroke to the frame that shows it, and to the updated output. It is a measurement, not a test:
//   cargo xtask bench page
import { test } from "node:test";

import { becomes, job, manyKeys, open, template } from "./harness.js";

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
  const services = Array.from({ length: 5 }, (_, index) => ({ name: "web", id: `web-${index}`, port: 8000 + index }));
  const mounts = { secret: { type: "kv-v2", secrets: { app: { password: "x" } } } };
  return { consul: { kv: manyKeys(keys), services }, vault: { mounts } };
}

const JOBSPEC = `job "shop" {\n  group "web" {\n${Array.from({ length: 17 }, (_, index) => task(index)).join("")}  }\n}\n`;
const LARGE = `typed {{ key "app/key0" }}\n{{ range ls "app" }}{{ .Key }} ${"x".repeat(500)}\n{{ end }}`;
const inSource = (wadi) => wadi.source.locator(".cm-line", { hasText: "typed" }).first();
const inStore = (wadi) => wadi.field("Value of app/key0");
const WORKLOADS = [
  ["a 310-line jobspec of 17 tasks", job(JOBSPEC, { stores: stores(20) }), inSource],
  ["a template over 10,000 keys", template('typed\n{{ key "app/key1" }}', { stores: stores(10_000) }), inSource],
  ["10,000 keys and 5 MB of output, typing in the source", template(LARGE, { stores: stores(10_000) }), inSource],
  ["10,000 keys and 5 MB of output, typing in a key", template(LARGE, { stores: stores(10_000) }), inStore],
];

/** Runs in the page. After each keystroke, `latencies` resolves to the two times. */
function watch(output) {
  let updated;
  new MutationObserver(() => updated?.()).observe(output, { subtree: true, childList: true, characterData: true });
  const onKeydown = ({ timeStamp }) => {
    const drawn = new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    const ends = [drawn, new Promise((resolve) => (updated = resolve))];
    globalThis.latencies = Promise.all(ends.map((end) => end.then(() => performance.now() - timeStamp)));
  };
  addEventListener("keydown", onKeydown, true);
}

function summary(times) {
  const sorted = times.toSorted((a, b) => a - b);
  const percentile = (share) => sorted[Math.floor(share * sorted.length)].toFixed(1);
  return `median ${percentile(0.5)} ms, 95th percentile ${percentile(0.95)} ms`;
}

for (const [name, scenario, field] of WORKLOADS) {
  test(name, async (t) => {
    const wadi = await open(t, scenario);
    await becomes(wadi.outputText, /^typed/);
    await field(wadi).click();
    await wadi.page.keyboard.press("End");
    await wadi.output.locator(".cm-content").evaluate(watch);

    const times = [];
    for (let keystroke = -WARM_UP; keystroke < KEYSTROKES; keystroke++) {
      await wadi.page.keyboard.press(keystroke % 2 ? "Backspace" : "x");
      const latencies = await wadi.page.evaluate(() => globalThis.latencies);
      if (keystroke >= 0) times.push(latencies);
      await wadi.page.waitForTimeout(TYPING_PAUSE_MS);
    }
    t.diagnostic(`to the next frame: ${summary(times.map(([frame]) => frame))}`);
    t.diagnostic(`to updated output: ${summary(times.map(([, output]) => output))}`);
  });
}
