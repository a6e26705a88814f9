import assert from "node:assert/strict";
import { setTripwire } from "../../../src/dream/evidence/tripwire.ts";
import { outline } from "../../../src/symbols/mod.ts";

const arm = (file, symbol, source) => setTripwire({ file, symbol }, new TextEncoder().encode(source), "/signals");

/** A file, the symbol, how many functions that means, and the source. */
const CASES = [
  [
    "a.py",
    "K",
    4,
    "class K:\n\tdef a(self): pass\n\tdef b(self):\n\t\t'''Doc.'''\n\t@staticmethod\n\tdef c():\n\t\twith x: y\n\td = e = lambda s: s\n",
  ],
  ["a.js", "K", 3, "class K extends L { constructor() { super() } get a() { return 1 } b = async () => ({}) }"],
  ["a.ts", "f", 1, "function f(a: 1): 1;\nfunction f(a: any) {'use strict'; return a }"],
  ["a.tsx", "View", 1, "export const View = () => <p>a</p>"],
  ["a.go", "K", 2, "package a\n\ntype K struct{}\n\nfunc (K) a() {}\nfunc (k *K) b() int { return 1 }"],
  ["a.rs", "K", 2, "struct K;\nimpl K { const fn a() -> u8 { 1 } }\nimpl Drop for K { fn drop(&mut self) {} }\n"],
  ["a.java", "K", 2, "abstract class K { K() { super(); } abstract void a(); int b() { return 1; } }"],
  [
    "a.cs",
    "K",
    5,
    "class K {\n int A { get => 1; set { } }\n async Task B() => await C();\n int D => 1;\n Func<int> E = () => 1;\n}\n",
  ],
  ["a.kt", "K", 3, "class K {\n  val a = { t: Int -> t }\n  fun b() = { 1 }\n  fun c() { }\n}\n"],
  ["a.scala", "K", 2, "object K:\n  def a =\n    val b = 1\n    b\n  def c = 1\n"],
  [
    "a.swift",
    "K",
    4,
    "struct K {\n  var a: Int { get { 1 } set { } }\n  func b() -> Int { 1 }\n  let c = { (t: Int) -> Int in t }\n}\n",
  ],
  ["a.rb", "K", 3, "class K\n  def a = 1\n  def b; 2; end\n  def c(x)\n    x\n  rescue\n    0\n  end\nend\n"],
  ["a.php", "K", 1, "<?php abstract class K { abstract function a(); function b() { return 1; } }"],
  ["a.lua", "a", 1, "function a() return 1 end"],
  ["a.sh", "a", 1, "a() ( echo 1 )\n"],
];

for (const [file, symbol, count, source] of CASES) {
  Deno.test(`${file} still parses with a tripwire in each function of ${symbol}`, async () => {
    const armed = new TextDecoder().decode((await arm(file, symbol, source)).armed);
    assert.equal((await outline(file, armed)).broken, false, armed);
    assert.equal(
      armed.match(file === "a.go" ? /\{ shadow_\w+\(\);/g : /\/signals\//g).length,
      file === "a.cs" ? count * 2 : count,
      armed,
    );
  });
}

Deno.test("the source text never shows the value, and each tripwire has its own", async () => {
  const [one, other] = [await arm("a.js", "f", "function f() {}"), await arm("a.js", "f", "function f() {}")];
  const source = new TextDecoder().decode(one.armed);
  const value = source.match(/"(\/signals\/\w+)", "(\w+)"/).slice(1).join("");
  assert.equal(one.collect(source), null);
  assert.deepEqual(one.collect(`noise ${value}a.js\n`), ["a.js"]);
  assert.equal(other.collect(value), null);
});

Deno.test("no tripwire applies where the anchor has no code to run", async () => {
  for (
    const [file, symbol, source] of [
      ["a.py", "A", "A = 1"],
      ["a.py", null, "def f(): pass"],
      [
        "a.ts",
        "I",
        "interface I { f(): 1 }",
      ],
      ["a.txt", "f", "f"],
      ["a.rb", "f", "def f\nend\n"],
    ]
  ) {
    assert.equal(await arm(file, symbol, source), "not-applicable");
  }
});
