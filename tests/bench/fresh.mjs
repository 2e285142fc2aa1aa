import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const MEASURE = fileURLToPath(new URL("measure.mjs", import.meta.url));

export const rounded = (number) => Number(number.toPrecision(3));

/** Renders in a process of its own, again and again for `repeatMs`. */
export function measureFresh(scenario, repeatMs) {
  return JSON.parse(execFileSync(process.execPath, [MEASURE, repeatMs], { input: JSON.stringify(scenario) }));
}
