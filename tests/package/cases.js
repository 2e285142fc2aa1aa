import { readFileSync, readdirSync } from "node:fs";

const FOLDER = new URL("../conformance/", import.meta.url);
const read = (name) => readFileSync(new URL(name, FOLDER), "utf8");

export const knownDifferences = JSON.parse(read("known-differences.json"));

export const suites = readdirSync(FOLDER)
  .filter((name) => name.endsWith(".jsonl"))
  .map((name) => [name, read(name).split("\n").filter(Boolean).map(JSON.parse)]);
