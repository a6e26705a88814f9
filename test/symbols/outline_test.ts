import assert from "node:assert/strict";
import { grammarOf, outline, outlineMany } from "../../src/symbols/mod.ts";
import { LANGUAGES } from "../../src/languages.ts";
import { isFire, SAMPLES } from "./samples.ts";
import { HELD } from "./secondary_samples.ts";

const listed = ({ symbols }) => symbols.map(({ kind, name }) => `${kind} ${name}`);
const textAt = (text, { start, end }) => text.split("\n")[start.line].slice(start.character, end.character);

Deno.test("there is a sample for each grammar", () => {
  const grammars = LANGUAGES.flatMap(({ grammar }) => grammar ?? []);
  assert.deepEqual(new Set([...SAMPLES, ...HELD].map(({ path }) => grammarOf(path))), new Set(grammars));
});

for (const { path, symbols, text } of SAMPLES) {
  Deno.test(`${path} has its symbols, with their kinds, parents and name ranges, and no locals`, async () => {
    const found = await outline(path, text);
    assert.deepEqual(listed(found), symbols);
    assert.equal(found.broken, false);
    for (const { name, parent, nameRange } of found.symbols) {
      assert.equal([parent ?? [], textAt(text, nameRange)].flat().join("."), name);
    }
  });

  Deno.test(`${path} gives the same outline with a BOM, with CRLF and with no final newline`, async () => {
    const clean = await outline(path, text);
    for (const saved of [`\uFEFF${text}`, text.replaceAll("\n", "\r\n"), text.trimEnd()]) {
      const found = await outline(path, saved);
      const withoutEnds = ({ range, ...rest }) => ({ ...rest, start: range.start });
      assert.deepEqual(found.symbols.map(withoutEnds), clean.symbols.map(withoutEnds));
      assert.deepEqual(found.symbols.find(isFire), clean.symbols.find(isFire));
      assert.equal(found.fingerprint, clean.fingerprint);
    }
  });

  Deno.test(`${path} keeps its symbols round a syntax error, and its other functions their fingerprints`, async () => {
    const prints = ({ symbols }) =>
      symbols.filter((each) => /function|method/.test(each.kind) && !isFire(each)).map((each) => each.fingerprint);
    const found = await outline(path, text.replace("t + 1", "t + (1 ["));
    assert.equal(found.broken, true);
    assert.deepEqual(listed(found), symbols);
    assert.deepEqual(prints(found), prints(await outline(path, text)));
  });
}

Deno.test("a name's range counts UTF-16 units, after and within text beyond ASCII", async () => {
  const wide = "é😀e\u0301";
  const lines = {
    "a.py": `x = "${wide}"; fïre = lambda: 1`,
    "a.js": `/* ${wide} */ function fïre() {}`,
    "a.ts": `/* ${wide} */ function fïre() {}`,
    "a.tsx": `/* ${wide} */ function fïre() {}`,
    "a.go": `/* ${wide} */ func fïre() {}`,
    "a.rs": `/* ${wide} */ fn fïre() {}`,
    "a.java": `/* ${wide} */ class fïre {}`,
    "a.c": `/* ${wide} */ void fïre() {}`,
    "a.cpp": `/* ${wide} */ void fïre() {}`,
    "a.cs": `/* ${wide} */ class fïre {}`,
    "a.rb": `"${wide}"; def fïre() = 1`,
    "a.php": `<?php /* ${wide} */ function fïre() {}`,
    "a.sh": `: "${wide}"; fïre() { :; }`,
    "a.lua": `--[[ ${wide} ]] function fire() end`,
    "a.kt": `/* ${wide} */ fun fïre() {}`,
    "a.scala": `/* ${wide} */ def fïre() = 1`,
    "a.swift": `/* ${wide} */ func fïre() {}`,
  };
  for (const [path, line] of Object.entries(lines)) {
    const { symbols } = await outline(path, `${line}\n`);
    const character = line.search(/f[iï]re/);
    const expected = { start: { line: 0, character }, end: { line: 0, character: character + 4 } };
    assert.deepEqual(symbols.map((each) => each.nameRange), [expected], path);
  }
});

Deno.test("a symbol's range takes in its decorator and its last line", async () => {
  const { symbols } = await outline("a.py", "\n@cached\ndef fire():\n    pass\n\nx = 1\n");
  assert.deepEqual(symbols[0].range, { start: { line: 1, character: 0 }, end: { line: 3, character: 8 } });
});

Deno.test("a file of 20,000 lines has all of its symbols, even with a bracket left open at its top", async () => {
  const functions = {
    "a.py": (i) => `def f${i}(t):\n${"    t\n".repeat(9)}`,
    "a.ts": (i) => `function f${i}(t) {\n${"  t;\n".repeat(8)}}\n`,
  };
  for (const [path, print] of Object.entries(functions)) {
    const text = Array.from({ length: 2000 }, (_, i) => print(i)).join("");
    for (const version of [text, text.replace("  t", "  t(")]) {
      const { symbols, broken } = await outline(path, version);
      assert.deepEqual([symbols.length, broken], [2000, version !== text]);
      assert.deepEqual([symbols[1999].name, symbols[1999].nameRange.start.line], ["f1999", 19_990]);
    }
  }
});

Deno.test("a file in no known language has no symbols, and a fingerprint of its words", async () => {
  const [one, same, other] = await outlineMany(
    ["a b\n", "\uFEFFa  b\r\n", "a c\n"].map((text) => ({ path: "notes.txt", text })),
  );
  assert.deepEqual(one, same);
  assert.deepEqual(one.symbols, []);
  assert.notEqual(one.fingerprint, other.fingerprint);
});

Deno.test("outlineMany gives what outline gives, in order, with enough text for several threads", async () => {
  const files = Array.from({ length: 24 }, (_, i) => ({
    path: `${i}.py`,
    text: `def f${i}(): return "${"x".repeat(55_000 + i)}"\n`,
  }));
  let done = 0;
  const outlines = await outlineMany(files, { onProgress: (count) => done = count });
  assert.deepEqual(outlines, await Promise.all(files.map(({ path, text }) => outline(path, text))));
  assert.equal(done, files.length);
});
