// `node package.mjs PROGRAM FOLDER` writes a release's files for this platform: the program, and the npm package that holds it.
import { execSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

const [program, folder] = process.argv.slice(2).map((path) => resolve(path));
const { platform, arch } = process;
const [name, ending] = [`wadi-${platform}-${arch}`, platform === "win32" ? ".exe" : ""];
const { version, license } = JSON.parse(readFileSync(new URL("../wadi-wasm/package/package.json", import.meta.url), "utf8"));

mkdirSync(folder, { recursive: true });
copyFileSync(program + ending, join(folder, name + ending));

const unpacked = mkdtempSync(join(folder, "package-"));
const description = `The wadi command for ${platform} on ${arch}`;
writeFileSync(join(unpacked, "package.json"), JSON.stringify({ name, version, description, license, os: [platform], cpu: [arch] }));
copyFileSync(program + ending, join(unpacked, `wadi${ending}`));
for (const text of ["LICENSE-APACHE", "LICENSE-MIT"]) copyFileSync(new URL(`../../${text}`, import.meta.url), join(unpacked, text));
execSync("npm pack --silent --pack-destination ..", { cwd: unpacked, stdio: "inherit" });
rmSync(unpacked, { recursive: true });
