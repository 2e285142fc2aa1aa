#!/usr/bin/env node
// Starts the native `wadi` command, which comes in a package of its own for each platform.
import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";

const name = `wadi-${process.platform}-${process.arch}`;

/** @returns {string} */
function program() {
  try {
    return createRequire(import.meta.url).resolve(`${name}/wadi${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    console.error(`error: the wadi command needs the package ${name}, which is not installed`);
    process.exit(2);
  }
}

const { error, signal, status } = spawnSync(program(), process.argv.slice(2), { stdio: "inherit" });
if (error) console.error(`error: the wadi command did not start: ${error.message}`);
if (signal) process.kill(process.pid, signal);
process.exitCode = status ?? 2;
