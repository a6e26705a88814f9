import assert from "node:assert/strict";
import { outline } from "../../src/symbols/mod.ts";
import { isFire, SAMPLES } from "./samples.ts";

async function printsOf(path, text) {
  const { symbols, broken } = await outline(path, text);
  assert.ok(!broken && symbols.length > 0, text);
  return symbols.map((each) => each.fingerprint);
}

for (const { path, comment, text } of SAMPLES) {
  Deno.test(`in ${path}, fingerprints are blind to comments, layout and a function's own name`, async () => {
    const clean = await printsOf(path, text);
    const commented = text.replace(/^([ \t]*).*t \+ 1.*/m, `$1${comment} Why.\n$& ${comment} How.`);
    const spread = text.replace(/^[ \t]+/gm, "$&$&").replaceAll("\n", "\n\n").replace("t + 1", "t  +  1");
    assert.deepEqual(await printsOf(path, commented), clean);
    assert.deepEqual(await printsOf(path, spread), clean);
    const at = (await outline(path, text)).symbols.findIndex(isFire);
    assert.equal((await printsOf(path, text.replace("fire", "bake")))[at], clean[at]);
  });

  Deno.test(`in ${path}, an operator or a literal changes the function and the file, and not its class`, async () => {
    const before = await outline(path, text);
    for (const code of ["t - 1", "t + 2"]) {
      const after = await outline(path, text.replace("t + 1", code));
      const changed = after.symbols.filter((each, i) => each.fingerprint !== before.symbols[i].fingerprint);
      assert.deepEqual(changed.map((each) => each.name), [before.symbols.find(isFire).name]);
      assert.notEqual(after.fingerprint, before.fingerprint);
    }
  });
}

/** What differs, a file, and two texts whose first symbols are compared. */
const ALIKE = [
  ["quotes", "a.py", `def f(): return 'it\\'s'`, `def f(): return "it's"`],
  ["quotes", "a.ts", `const f = () => ({ 'a': 'b' })`, `const f = () => ({ a: "b" })`],
  ["quotes", "a.rb", `def f() = 'a'`, `def f() = "a"`],
  ["quotes", "a.php", `<?php function f() { return 'a'; }`, `<?php function f() { return "a"; }`],
  ["quotes", "a.lua", `function f() return 'a' end`, `function f() return "a" end`],
  ["quotes", "a.sh", `f() { echo 'a'; }`, `f() { echo "a"; }`],
  ["a trailing comma", "a.py", "def f(a, b): g([a, b])", "def f(\n  a,\n  b,\n):\n  g([a, b,],)"],
  ["a trailing comma", "a.js", "function f(a) { g({ a }) }", "function f(a,) { g({ a, },) }"],
  ["the comma in a tuple type of one", "a.ts", "type K = [T]", "type K = [T,]"],
  ["a trailing comma", "a.go", "func f() { g(1, 2) }\n", "func f() {\n\tg(\n\t\t1,\n\t\t2,\n\t)\n}\n"],
  ["a trailing comma", "a.rs", "struct K { a: u8 }", "struct K { a: u8, }"],
  ["a trailing comma", "a.kt", "fun f(a: Int) = g(a)\n", "fun f(a: Int,) = g(a,)\n"],
  ["semicolons", "a.js", "function f() { a(); b(); }", "function f() {\n  a()\n  b()\n}"],
  ["semicolons", "a.ts", "interface K { a: 1; b: 2 }", "interface K {\n  a: 1\n  b: 2\n}"],
  ["semicolons", "a.py", "def f(): a(); b()", "def f():\n  a()\n  b()"],
  ["semicolons", "a.go", "func f() { a(); b() }\n", "func f() {\n\ta()\n\tb()\n}\n"],
  ["semicolons", "a.swift", "func f() { a(); b() }\n", "func f() {\n  a()\n  b()\n}\n"],
  ["idle parentheses", "a.js", "const f = x => (x + 1)", "const f = (x) => x + 1"],
  ["a docstring", "a.py", "def f():\n  return 1", 'def f():\n  """One."""\n  return 1'],
  ["its name, in a call to itself too", "a.py", "def f(n): return f(n - 1)", "def g(n): return g(n - 1)"],
  ["a class's name", "a.java", "class K { K() {} }", "class L { L() {} }"],
];

const UNLIKE = [
  ["precedence", "a.js", "const f = () => (a + b) * c", "const f = () => a + b * c"],
  ["a statement's block", "a.py", "def f():\n  if a:\n    b()\n    c()", "def f():\n  if a:\n    b()\n  c()"],
  ["a tuple of one", "a.py", "def f(): return (a,)", "def f(): return (a)"],
  ["a tuple type of one", "a.rs", "type K = (T,);", "type K = (T);"],
  ["an index that is a tuple of one", "a.py", "def f(): return a[1,]", "def f(): return a[1]"],
  ["space in a string", "a.py", "def f(): return 'a b'", "def f(): return 'a  b'"],
  ["a comment's sign in a string", "a.js", "const f = () => 'a // b'", "const f = () => 'a // c'"],
  ["a float for an integer", "a.py", "def f(): return 1", "def f(): return 1.0"],
  ["a decorator", "a.py", "def f(): pass", "@cached\ndef f(): pass"],
  ["a semicolon that drops a value", "a.rs", "fn f() { g() }", "fn f() { g(); }"],
  ["quotes that stop an expansion", "a.sh", `f() { echo "$a"; }`, `f() { echo '$a'; }`],
  ["another's method of its name", "a.py", "def get(): cache.get()", "def put(): cache.put()"],
  ["a member's signature", "a.ts", "class K { f(a) {} }", "class K { f(a, b) {} }"],
  ["a field", "a.py", "class K:\n  a = 1", "class K:\n  a = 2"],
];

for (const [verb, pairs, compare] of [["is blind to", ALIKE, assert.equal], ["sees", UNLIKE, assert.notEqual]]) {
  for (const [what, path, one, other] of pairs) {
    Deno.test(`in ${path}, a fingerprint ${verb} ${what}`, async () => {
      compare((await printsOf(path, one))[0], (await printsOf(path, other))[0]);
    });
  }
}
