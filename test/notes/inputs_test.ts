import assert from "node:assert/strict";
import { check } from "../../src/check/mod.ts";
import { takeFingerprints } from "../../src/code/fingerprints.ts";
import { notesAbout } from "../../src/notes/find.ts";
import { changesSince } from "../../src/notes/freshness/changes.ts";
import { revise } from "../../src/lsp/revision.ts";
import { transact } from "../../src/store/transaction.ts";
import { grammarOf, outline } from "../../src/symbols/mod.ts";
import { readsOf, valuesOf } from "../../src/symbols/names/mod.ts";
import { update } from "../../src/upkeep/update/mod.ts";
import { note, projectOf } from "../support/kiln.ts";
import { Repo } from "../support/repo.ts";

/** In each, `f` reads the values that hold 11, 12 and so on, and none that holds 99. */
const SAMPLES = {
  "a.py":
    "A, N = 11, 99\nb = A + 12\np = 99\nq = 99\nk = 99\nd = 14\nclass K:\n  C = 13\n  q = 99\n  def f(self, p, d=d):\n    q = o.N + g(k=1) + [N for N in p]\n    return f'{b}' + self.C + q + p\n",
  "a.js":
    "const A = 11, N = 99;\nlet b = A + 12;\nconst p = 99, q = 99, r = 99;\nclass K { static C = 13; f(p, { r }) { const q = { N: o.N, b }; return K.C + q + p + r; } }",
  "b.js": "(function () {\n  var A = 11, p = 99;\n  function f(p) { return A + p; }\n  window.f = f;\n})();",
  "a.ts":
    "export const A: number = 11;\nconst p = 99;\nenum E { X = 12, Y = 99 }\nfunction f(p: number) { { const A = 1; } return A + p + E.X; }",
  "a.go":
    "package a\nconst (\n A = 11\n N = 99\n)\nvar b = A + 12\nvar p, q = 99, 99\nfunc f(p int) int { q := T{N: o.N}; b := b; return b + p + q }",
  "a.rs":
    'const A: u8 = 11;\nstatic B: u8 = A + 12;\nconst N: u8 = 99;\nconst D: u8 = 14;\nimpl K { const C: u8 = 13; fn f(p: u8) -> u8 { println!("{D}"); match p { B => Self::C, _ => o.N } } }',
  "A.java":
    "class K { static final int A = 11, N = 99; static int b = A + 12; static int p = 99; static int q = 99; int f(int p) { int q = o.N; return b + p + q; } }",
  "a.c":
    "#define A 11\n#define B (A + 12)\nstatic int c = 13;\nint p = 99, q = 99, n = 99;\nenum e { X = 14, Y = 99 };\nint f(int *p) { int q = o->n; return B + c + *p + q + X; }",
  "a.cpp":
    "namespace z { constexpr int A = 11; }\nint p = 99;\nclass K { static const int C = 12; int f(int p); };\nint K::f(int p) { return z::A + C + p; }",
  "a.cs":
    "class K { const int A = 11; static readonly int b = A + 12; const int p = 99; const int q = 99; const int N = 99; int f(int p) { var q = o.N + g(N: 1); return b + p + q; } }",
  "a.rb": 'A = 11\nN = 99\nq = 99\nclass K\n  B = A + 12\n  def f(p)\n    "#{B}" + o.N + q\n  end\nend\n',
  "a.php":
    "<?php\nconst A = 11;\ndefine('B', A + 12);\nconst N = 99;\n$g = 14;\n$q = 99;\nclass K { const C = 13; function f($p) { global $g; return B + self::C + $o->N + $q + $g; } }",
  "a.sh": 'A=11\nb=$((A + 12))\nq=99\nN=99\nf() {\n  local q=1\n  echo "${b} $q" N\n}\n',
  "a.lua":
    "local M = {}\nlocal A, N = 11, 99\nlocal b = A + 12\nM.c = 13\nM.d = 99\nlocal p = 99\nlocal q = 99\nfunction M.f(p)\n  local q = { N = o.N }\n  return b + M.c + p + q\nend\n",
  "a.kt":
    'const val A = 11\nval b = A + 12\nval p = 99\nval q = 99\nval N = 99\nclass K {\n  companion object {\n    const val C = 13\n  }\n  fun f(p: Int): String {\n    val q = o.N + g(N = 1)\n    return "$b" + C + p + q\n  }\n}\n',
  "a.scala":
    "object K {\n  val A = 11\n  val b = A + 12\n  val p = 99\n  val q = 99\n  val N = 99\n  def f(p: Int): Int = {\n    val q = o.N + g(N = 1)\n    b + p + q\n  }\n}\n",
  "a.swift":
    "let A = 11\nvar b = A + 12\nlet p = 99\nlet q = 99\nlet N = 99\nstruct K {\n  static let c = 13\n  func f(p: Int) -> Int {\n    let q = o.N + g(N: 1)\n    return b + Self.c + p + q\n  }\n}\n",
};

for (const [file, text] of Object.entries(SAMPLES)) {
  Deno.test(`a function rests on the values that it reads, and on no others: ${file}`, async () => {
    const grammar = grammarOf(file);
    const readers = await readsOf(grammar, text, (await outline(file, text)).symbols);
    const { reads = {} } = readers.find(({ name }) => /\bf$/.test(name)) ?? {};
    const differs = async (edited) => {
      const values = await valuesOf(grammar, edited);
      return Object.entries(reads).some(([name, hash]) =>
        values.find((one) => one.name === name)?.fingerprint !== hash
      );
    };
    const about = JSON.stringify(Object.keys(reads));
    for (const number of text.match(/\b1\d\b/g)) {
      assert.ok(await differs(text.replace(number, "7")), `${number} ${about}`);
    }
    assert.equal(await differs(text.replaceAll("99", "7").replaceAll(" + ", "  +  ")), false, about);
  });
}

const FARE = "BASE = 15\nrate = BASE * 2\nOTHER = 1\n\n\ndef fare(minutes):\n    return minutes * rate\n";
const freshness = async (repo, file) =>
  (await notesAbout(await projectOf(repo), file)).map((note) => note.freshness).join();

for (const kind of ["recorded", "recorded with no reads", "with no ledger"]) {
  Deno.test(`a changed constant makes a note changed everywhere: ${kind}`, async () => {
    using repo = Repo.create({ "a.py": FARE });
    if (kind === "with no ledger") {
      repo.write({ ".shadow/a.py.md": "## `fare`\n\n- Is even.\n  _(verified, source: exploration)_\n" });
    } else await note(repo, "a.py::fare", "Is even.");
    const ledger = ".shadow/_meta/ledger/a.py.jsonl";
    if (kind === "recorded with no reads") repo.write({ [ledger]: repo.read(ledger).replace(/"reads":\{.*?\},/, "") });
    repo.commit();
    repo.write({ "a.py": FARE.replace("OTHER = 1", "OTHER = 2").replace("BASE * 2", "(\n    BASE * 2  # cents\n)") });
    assert.equal(await freshness(repo, "a.py"), "fresh");

    const project = await projectOf(repo);
    for (
      const [text, expected] of [[FARE.replace("15", "16"), "changed"], [`x = (\n${FARE}`, "fresh"], [FARE, "fresh"]]
    ) {
      const source = project.sources.of("a.py", text);
      project.sources.setBuffer("a.py", source);
      assert.equal((await notesAbout(project, "a.py"))[0].freshness, expected, text);
    }

    repo.write({ "a.py": FARE.replace("15", "16") });
    const later = await projectOf(repo);
    const [stale] = await notesAbout(later, "a.py");
    assert.deepEqual(await changesSince(later, stale), [{ anchor: "a.py::BASE", lines: ["-BASE = 15", "+BASE = 16"] }]);
    assert.deepEqual((await check(later, { since: "HEAD" })).map(({ code, line }) => [code, line]), [["changed", 1]]);
    assert.ok((await update(later)).changes.some(({ type }) => type === "changed"));
    await note(repo, "a.py::fare", "Is even.");
    assert.equal(await freshness(repo, "a.py"), "fresh");
  });
}

Deno.test("only a test that reaches a dream's symbol makes its note changed, for check and --since alike", async () => {
  const tests = (...more) =>
    `import { total } from "./bill.js";\nconst RIDE = 5;\ndescribe("bill", () => {\n  it("adds", () => total(RIDE));\n${
      more.join("\n")
    }\n});\n`;
  using repo = Repo.create({
    "fare.js": "export function fare(n) { return n; }\nexport function name() { return 1; }\n",
    "bill.js": 'import { fare } from "./fare.js";\nexport function total(n) { return fare(n); }\n',
    "bill.test.js": tests(),
  });
  repo.write({
    ".shadow/fare.js.md":
      "## `fare`\n\n- Nothing checks it.\n  _(verified, source: exploration)_\n  Dream report: `_dreams/d/`\n",
  });
  const project = await projectOf(repo);
  const [{ path, id }] = await notesAbout(project, "fare.js");
  const fingerprints = await takeFingerprints(project, [{ file: "fare.js", symbol: "fare" }, {
    file: "bill.test.js",
    symbol: null,
  }]);
  await transact(project.shadow, (tx) => tx.log(path, id, { type: "recorded", fingerprints }));
  repo.commit();
  for (
    const [text, isStale] of [
      [tests('it("has a fare", () => name());').replace("{ total }", "{ total, name }"), false],
      [tests('it("is free", () => total(0));'), true],
      [tests().replace("= 5", "= 6"), true],
      [tests().replace("describe", "describe.skip"), true],
      [tests().replace("total(RIDE)", "1"), true],
    ]
  ) {
    repo.write({ "bill.test.js": text });
    assert.equal(await freshness(repo, "fare.js"), isStale ? "changed" : "fresh", text);
    assert.equal((await check(await projectOf(repo), { since: "HEAD" })).length, +isStale, text);
  }
});

Deno.test("a keystroke in a value judges its readers again, and one in another function does not", async () => {
  const text = `${FARE}\n\ndef other():\n    return 1\n`;
  using repo = Repo.create({ "a.py": text });
  await note(repo, "a.py::fare", "Is even.");
  const project = await projectOf(repo);
  const moves = { files: new Map(), symbols: new Map(), outlines: new Map() };
  const typed = async (text) => {
    const source = project.sources.of("a.py", text);
    project.sources.setBuffer("a.py", source);
    return [source, await source.outline()];
  };
  const [source, outline] = await typed(text);
  const opened = { source, outline, notes: await notesAbout(project, "a.py"), findings: [] };
  const elsewhere = await revise(project, moves, opened, ...await typed(text.replace("return 1", "return rate")));
  assert.equal(elsewhere.notes[0], opened.notes[0]);
  const edited = await revise(project, moves, elsewhere, ...await typed(text.replace("* 2", "* 3")));
  assert.equal(edited.notes[0].freshness, "changed");
  assert.equal((await revise(project, moves, edited, ...await typed(text))).notes[0].freshness, "fresh");
});
