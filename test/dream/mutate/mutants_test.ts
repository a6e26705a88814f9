import assert from "node:assert/strict";
import * as fc from "fast-check";
import { edited } from "../../../src/symbols/splice.ts";
import { sentenceOf, unchecked } from "../../../src/dream/mutate/notes.ts";
import { occurrenceOf, readSource } from "../../../src/dream/mutate/source.ts";
import { traced } from "../../../src/dream/mutate/tracers.ts";
import { outline } from "../../../src/symbols/mod.ts";

async function changes(file, text) {
  const { routines } = await readSource(file, text);
  return routines.flatMap(({ mutants }) => mutants).filter(({ kind }) => !/^abort|^flip/.test(kind))
    .map(({ from, to }) => `${from} => ${to}`);
}

Deno.test("changes that could make no difference, or only hang, are not tried", async () => {
  const text = `function f(a, b, user) {
    if (a > b) a = b;
    const most = a > b ? a : b, name = user.name || "none";
    if (a < 0) console.warn("low", a < 1);
    for (let i = 0; i < a; i++) logger.info(i);
    while (a < b) a++;
    this.user = user;
    if (user && user.age >= 18) throw new Error(a > 1 ? "many" : "one");
  }`;
  assert.deepEqual(await changes("a.js", text), [
    "a = b => void 0",
    "user && user.age >= 18 => user",
    "user.age >= 18 => user.age > 18",
  ]);
  const go =
    "package a\nfunc f() error { err := g(); if err != nil && retry { return err }; defer h(); fmt.Println(1); return nil }";
  assert.deepEqual(await changes("a.go", go), ["defer h() => "]);
  assert.deepEqual(await changes("a.py", "def f(a):\n    b = a.b(b='b')\n    a = a.strip()\n"), [
    "a = a.strip() => pass",
  ]);
});

Deno.test("a note says which of two equal statements it means, and quotes code as code", async () => {
  const source = await readSource("a.js", "function f() {\n  say(`a`,\n    1);\n  say(`a`,\n    1);\n}");
  const [routine] = source.routines;
  const second = routine.mutants[1];
  assert.equal(
    sentenceOf(unchecked(source, routine, second)),
    "Nothing checks the effect of the second `` say(`a`, 1) ``: the tests still pass without it.",
  );
  assert.equal(occurrenceOf(second, source, "f"), 1);
});

const indented = (lines) => lines.map((line) => `  ${line}`);
const GRAMMARS = {
  "a.js": {
    simple: [
      "g(a)",
      "a += 1",
      "b.c = () => a > 1",
      "return a <= b",
      "'prose'",
      "/* é😀 */ a--",
      "if (a) return b // why",
    ],
    compound: [
      (body) => ["if (a < 1 && b) {", ...body, "} else if (a) g()", "else h()"],
      (body) => ["if (b)", "if (a) {", ...body, "}"],
    ],
    wrap: (body) => ["#!/usr/bin/env node", "const e = (a) => ({ a })", "function f(a, b) {", ...body, "}"],
  },
  "a.py": {
    simple: ["g(a)", "a += 1; h()", "b.c = 1 if a > 1 else 2", "return a <= b", "'é😀'", "if a: g()"],
    compound: [
      (body) => ["if a < 1 and b:  # why", ...body, "elif a: g()", "else:", ...body],
      (body) => ["try:", ...body, "except E:", ...body],
    ],
    wrap: (body) => ["e = lambda a: a > 1", "@wraps", "def f(a, b):", ...body],
  },
  "a.go": {
    simple: ["g(a)", "a++", "defer h()", "b.c = func() bool { return a > 1 }"],
    compound: [
      (body) => ["if v := g(); v < 1 && b {", ...body, "} else {}"],
      (body) => ["switch a {", "case 1:", ...body, "}"],
    ],
    wrap: (body) => ["package a", "func e() {}", "func f(a int) {", ...body, "}"],
  },
  "a.rs": {
    simple: ["g(a)?;", "a += 1;", "b.c = |a| { a > 1 };"],
    compound: [
      (body) => ["if a < 1 || b {", ...body, "} else if let Some(c) = b { g() }"],
      (body) => ["match a { 1 => {", ...body, "} _ => () }"],
    ],
    wrap: (body) => ["fn e() {}", "fn f(a: u8) {", ...body, "}"],
  },
};

for (const [file, { simple, compound, wrap }] of Object.entries(GRAMMARS)) {
  Deno.test(`in ${file}, every mutant and the traced file parse, and a mutation can be found by its text`, async () => {
    const blockOf = (statement) =>
      fc.array(statement, { minLength: 1, maxLength: 3 }).map((all) => indented(all.flat()));
    const nested = (inner) => fc.tuple(fc.constantFrom(...compound), blockOf(inner)).map(([make, body]) => make(body));
    const plain = fc.constantFrom(...simple);
    const body = blockOf(fc.oneof(plain, nested(fc.oneof(plain, nested(plain)))));
    const parses = async (text) => assert.ok(!(await outline(file, text, { fingerprints: false })).broken, text);
    await fc.assert(
      fc.asyncProperty(body, fc.constantFrom("\n", "\r\n"), async (lines, lineEnd) => {
        const text = [...wrap(lines), ""].join(lineEnd);
        const source = await readSource(file, text);
        assert.equal(source.routines.length, 2);
        await parses((await traced(file, text, 0, "/log")).text);
        for (const mutant of source.routines.flatMap(({ abort, mutants }) => [abort, ...mutants])) {
          const { at, from, to, symbol } = mutant;
          assert.notEqual(from, to);
          await parses(edited(text, [{ at, end: at + from.length, text: to }]));
          let found = source.symbols.find(({ name }) => name === symbol).at - 1;
          for (let i = occurrenceOf(mutant, source, symbol); i >= 0; i--) found = text.indexOf(from, found + 1);
          assert.equal(found, at);
        }
      }),
      { seed: 5, numRuns: 25 },
    );
  });
}
