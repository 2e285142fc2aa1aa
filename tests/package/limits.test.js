import assert from "node:assert/strict";
import { test } from "node:test";

import init, { render } from "../../pkg/wadi.js";
import { hostile } from "./hostile.js";

const { memory } = await init();
const template = (text) => ({ version: 1, mode: "template", files: { "main.tpl": text } });

test("maps that hold themselves are freed after each render", () => {
  const cyclic = template('{{ $m := sprig_dict "text" (sprig_repeat 1000000 "a") }}{{ $_ := sprig_set $m "m" $m }}');
  render(cyclic);
  const before = memory.buffer.byteLength;
  for (let turn = 0; turn < 100; turn++) assert.equal(render(cyclic).status, "rendered");
  assert.ok(memory.buffer.byteLength - before < 8 << 20);
});

test("a huge error is cut off, though Nomad would put `[redacted]` between all its bytes", () => {
  const stores = { nomad: { variables: [{ path: "p", items: { empty: "" } }] } };
  const { status, message } = render({ ...template('{{ with nomadVar "p" }}{{ sprig_fail (sprig_repeat 30000000 "a") }}{{ end }}'), stores });
  assert.equal(status, "failed");
  assert.ok(message.length < 3 << 20);
});

test("one master password gives any number of site passwords, in every pass", () => {
  const report = render(template('{{ keyOrDefault "k" "" }}{{ range 100 }}{{ sprig_derivePassword 1 "pin" "plum" "ada" (print .) }}{{ end }}'));
  assert.match(report.files.out, /^\d{400}$/);
});

test("a loop of 200,000 turns renders", () => {
  const report = render(template('{{ $k := keyOrDefault "k" "a" }}{{ range loop 200000 }}{{ if ge . 0 }}{{ printf "%s-%d" $k . }}\n{{ end }}{{ end }}'));
  assert.equal(report.status, "rendered", report.message);
  assert.ok(report.files.out.endsWith("a-199999\n"));
});

test("slow hashes are paid for once, not in every pass", () => {
  const stores = { consul: { kv: { k: "plum" } } };
  for (const [count, password] of [[8, '"plum"'], [4, '(key "k")']]) {
    const report = render({ ...template(`{{ key "k" }}${`\n{{ sprig_htpasswd "ada" ${password} }}`.repeat(count)}`), stores });
    assert.equal(report.status, "rendered", report.message);
    assert.equal(new Set(report.files.out.split("\n")).size, 1 + count);
  }
});

for (const [name, scenario] of Object.entries(hostile)) {
  test(`${name} exceeds a limit`, () => {
    const { status, message, diagnostics } = render(scenario);
    assert.equal(status, "unknown", message);
    assert.equal(diagnostics[0].code, "limit-exceeded");
    assert.ok(diagnostics[0].line >= 1);
    assert.ok(memory.buffer.byteLength < 2 ** 30);
  });
}
