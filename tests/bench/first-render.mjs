// Renders the scenario on standard input, and prints its status, its time and how much the engine's memory grew.
import { readFileSync } from "node:fs";

import init, { render } from "../../pkg/wadi.js";

const text = readFileSync(0, "utf8");
const { memory } = await init();
const [before, start] = [memory.buffer.byteLength, performance.now()];
const { status } = render(text);
console.log(JSON.stringify({ status, ms: performance.now() - start, megabytes: (memory.buffer.byteLength - before) / 2 ** 20 }));
process.exit(0);
