// Renders the scenario on standard input in a fresh instance, and prints its median time and the memory that it took.
import { readFileSync } from "node:fs";

import init, { render } from "../../pkg/wadi.js";

const text = readFileSync(0, "utf8");
const { memory } = await init();
const before = memory.buffer.byteLength;
const times = [];
let status;
let megabytes;
for (const begun = performance.now(); times.length === 0 || performance.now() - begun < Number(process.argv[2]); ) {
  const start = performance.now();
  ({ status } = render(text));
  times.push(performance.now() - start);
  megabytes ??= (memory.buffer.byteLength - before) / 2 ** 20;
}
console.log(JSON.stringify({ status, ms: times.sort((a, b) => a - b)[times.length >> 1], megabytes }));
