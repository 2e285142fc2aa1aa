import { readFileSync, readdirSync } from "node:fs";

const FOLDER = new URL("../conformance/", import.meta.url);
const read = (name) => readFileSync(new URL(name, FOLDER), "utf8");

export const knownDifferences = JSON.parse(read("known-differences.json"));

// The text keeps numbers as they were typed, which JavaScript's own would round.
const parseCase = (line) => ({ ...JSON.parse(line), scenarioText: line.match(/"scenario":\s*(.*),\s*"expect":/s)[1] });

export const suites = readdirSync(FOLDER)
  .filter((name) => name.endsWith(".jsonl"))
  .map((name) => [name, read(name).split("\n").filter(Boolean).map(parseCase)]);
