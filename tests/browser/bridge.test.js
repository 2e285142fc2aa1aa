// The parts of the editor's bridge that need no browser.
import assert from "node:assert/strict";
import { test } from "node:test";

import { build } from "esbuild";

const stdin = { contents: 'export * from "./offsets"; export * from "./syntax";', resolveDir: "web/bridge" };
const { outputFiles } = await build({ stdin, bundle: true, format: "esm", write: false });
const { EditorText, TOKENS, difference, tokenize } = await import(
  `data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`
);

/** Seeded texts made of the given pieces. */
function* texts(pieces) {
  let seed = 1;
  const next = (bound) => (seed = (seed * 48271) % 2147483647) % bound;
  for (let made = 0; made < 2000; made++) yield Array.from({ length: next(14) }, () => pieces[next(pieces.length)]).join("");
}

test("positions and byte offsets agree with UTF-8 at every character", () => {
  for (const text of texts(["a", "é", "世", "🌍", "\r\n", "\r\n", "\r", "\n"])) {
    const held = new EditorText(text);
    assert.equal(EditorText.fromDoc(held.doc, held.crlf).text, text);
    let before = "";
    for (const character of [...held.doc, ""]) {
      const offset = Buffer.byteLength(EditorText.fromDoc(before, held.crlf).text);
      assert.deepEqual([held.offsetOf(before.length), held.positionOf(offset)], [offset, before.length], text);
      before += character;
    }
  }
});

test("a difference turns one text into the other", () => {
  let before = "";
  for (const after of texts(["a", "b", "\n"])) {
    const { from, to, insert } = difference(before, after);
    assert.equal(before.slice(0, from) + insert + before.slice(to), after);
    before = after;
  }
});

test("a difference leaves out long common ends", () => {
  const [head, tail] = ["a".repeat(9001), "b".repeat(4163)];
  assert.deepEqual(difference(`${head}old${tail}`, `${head}x${tail}`), { from: 9001, to: 9004, insert: "x" });
});

const PACK = { pack: true, hcl: true, delimiters: ["{{", "}}"] };

function painted(text, token) {
  const tokens = tokenize(text, PACK);
  return text.split("").filter((_, at) => TOKENS[tokens[at]] === token).join("");
}

test("each of three nested languages is coloured as itself", () => {
  const text = 'a = "[[ var "x" . ]] ${upper("y")} $${z} {{ key \\"k\\" }}" # {{ no }}\nb = <<E\n"{{ end }}\nE\n';
  assert.equal(painted(text, "function"), "varupperkey");
  assert.equal(painted(text, "string").replaceAll(" ", ""), '""x""y"$${z}\\"k\\""');
  assert.equal(painted(text, "interpolation"), "${}");
  assert.equal(painted(text, "comment"), "# {{ no }}");
  assert.equal(painted(text, "keyword"), "<<E\nendE");
});

test("any half-typed text can be coloured", () => {
  for (const text of texts(["{{", "}}", "[[", "]]", '"', "\\", "${", "}", "<<E\n", "\nE", "/*", "- ", "a", "\n"])) {
    assert.equal(tokenize(text, PACK).length, text.length);
  }
});
