// The command as people get it, each way outside the checkout: by cargo from Git, from npm, and in the GitHub Action.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

const checkout = new URL("../..", import.meta.url);
const inCheckout = (path) => fileURLToPath(new URL(path, checkout));
const outside = mkdtempSync(join(tmpdir(), "wadi-install-"));
const run = (program, ...words) => execFileSync(program, words, { cwd: outside, encoding: "utf8" });
after(() => rmSync(outside, { recursive: true }));

const job = (key) => `job "shop" {
  group "app" {
    task "main" {
      driver = "docker"
      config { ${key} = "nginx" }
    }
  }
}
`;
writeFileSync(join(outside, "good.nomad"), job("image"));
writeFileSync(join(outside, "bad job.nomad"), job("imag"));

function checksJobs(program, ...before) {
  const check = (name) => spawnSync(program, [...before, "check", "--format", "short", name], { cwd: outside, encoding: "utf8" });
  const [good, bad] = [check("good.nomad"), check("bad job.nomad")];
  assert.deepEqual([good.status, bad.status], [0, 1], good.stderr + bad.stderr);
  assert.match(bad.stdout, /^bad job\.nomad:5:\d+: error\[/);
}

// Unoptimised, since what is tested is that the committed files are enough. Sharing the checkout's target folder would mix up builds.
run("cargo", "install", "--quiet", "--debug", "--locked", "--git", checkout.href, "--root", "wadi", "wadi-cli");
const program = join(outside, "wadi/bin/wadi");

test("`cargo install --git` gives a command that checks a job", () => checksJobs(program));

test("`npx wadi` checks a job, from the packages that a release makes", () => {
  run("node", inCheckout("crates/wadi-cli/package.mjs"), program, "files");
  run(inCheckout("crates/wadi-cli/finish-release.sh"), "files");
  assert.equal(run("sh", "-c", "cd files && sha256sum --check SHA256SUMS").match(/: OK$/gm).length, 3);

  writeFileSync(join(outside, "package.json"), "{}");
  const archives = readdirSync(join(outside, "files")).filter((name) => name.endsWith(".tgz"));
  run("npm", "install", "--offline", "--no-audit", "--silent", ...archives.map((name) => `./files/${name}`));
  const { optionalDependencies } = JSON.parse(readFileSync(join(outside, "node_modules/wadi/package.json"), "utf8"));
  assert.deepEqual(Object.keys(optionalDependencies), [`wadi-${process.platform}-${process.arch}`]);
  checksJobs("npx", "--offline", "wadi");
});

test("the Action's check takes each line as one path, and annotates a problem", () => {
  const script = readFileSync(inCheckout("action.yml"), "utf8").split("run: |").at(-1);
  const env = { ...process.env, RUNNER_TEMP: outside, WADI_PATHS: "good.nomad\nbad job.nomad\n", WADI_DENY_WARNINGS: "false" };
  const { status, stdout } = spawnSync("bash", ["-e", "-c", script], { cwd: outside, env, encoding: "utf8" });
  assert.equal(status, 1);
  assert.match(stdout, /^::error file=bad job\.nomad,line=5/);
});
