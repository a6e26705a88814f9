import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import * as fc from "fast-check";
import { CONDITIONAL_TEST, silentTestsIn, SKIPPABLE_TEST, usesSymbol } from "../../../src/dream/mutate/silent_tests.ts";
import { isTestable, weigh, WORTH_A_NOTE } from "../../../src/dream/mutate/worth.ts";
import { unchecked } from "../../../src/dream/mutate/notes.ts";
import { readSource } from "../../../src/dream/mutate/source.ts";
import { undoing } from "../../../src/dream/mutate/undo.ts";
import { edited } from "../../../src/symbols/splice.ts";
import { Client } from "../../support/lsp.ts";
import { Repo } from "../../support/repo.ts";
import { dream } from "./harness.ts";
import { JAVASCRIPT } from "./projects.ts";

const KILN = "src/kiln.js";
const TEST = "test/kiln.test.js";
const testCommand = `node ${TEST}`;

const SHELF = `export function place(shelf, key, pots) {
  if (key === "__proto__") return;
  if (pots > MAX_POTS) throw new RangeError("too many");
  shelf[key] = pots;
  return pots;
}
/** @deprecated */
export function stack(pots) {
  if (pots < 0) throw new RangeError("too few");
  return pots;
}
const MAX_POTS = 9;
`;

Deno.test("a whole project gets notes on an undone fix and on guards, and the rest goes to the planner", async () => {
  using repo = Repo.create({
    ...JAVASCRIPT,
    [KILN]: JAVASCRIPT[KILN].replace(`  if (pots === 0) throw new Error("empty");\n`, "") + SHELF,
    "src/old.js": `// @ts-nocheck\n${SHELF}`,
    [TEST]: `${JAVASCRIPT[TEST]}import { place, stack } from "../src/kiln.js";\nplace({}, "jug", stack(1));\n`,
  });
  repo.edit(KILN, "return heat >= 50", "return Math.abs(heat) >= 50");
  repo.git("commit", "-am", "Fix the `sign` of heat");
  const fix = repo.git("rev-parse", "--short=7", "HEAD");
  const { skipped } = await repo.json("dream", "--test-command", testCommand);
  assert.match(skipped.find(({ target }) => target === "src/old.js").reason, /@ts-nocheck/);
  const { discoveries } = await repo.json("list");
  assert.deepEqual(discoveries.map(({ text }) => text).sort(), [
    'No test trips the guard `key === "__proto__"`: the tests still pass when its branch aborts.',
    "No test trips the guard `pots > MAX_POTS`: the tests still pass when its branch aborts.",
    `Nothing checks the fix \`\` ${fix} Fix the \`sign\` of heat \`\`: the tests still pass when it is undone.`,
  ]);
  const { gaps } = (await repo.json("dream", "start", "--scope", `${KILN}::cool`)).task.known.leads;
  assert.deepEqual(gaps[0], { anchor: `${KILN}::cool`, text: "It did not run." });

  const statusOfFix = async () => {
    repo.commit();
    const { id } = discoveries.find(({ text }) => text.includes("undone"));
    return (await repo.json("verify", id)).discoveries[0].status;
  };
  repo.write({ [KILN]: `// A kiln.\n${repo.read(KILN)}`.replaceAll("\n", "\r\n") });
  assert.equal(await statusOfFix(), "verified");
  assert.match((await repo.run(["check", "--format", "github"])).stdout, /kiln.js,line=18,.*it is undone/);
  repo.edit(TEST, "isHot(50)", "isHot(-50)");
  assert.equal(await statusOfFix(), "refuted");
});

Deno.test("a project with few gaps gets its best ones, but none in a function that a skipped test uses", async () => {
  using repo = Repo.create({
    ...JAVASCRIPT,
    [TEST]: `${JAVASCRIPT[TEST]}import test from "node:test";\ntest.skip("load", () => load(0));\n`,
  });
  const { lines, report, discoveries } = await dream(repo, [KILN], { testCommand, aimed: false });
  assert.deepEqual(lines.map((line) => line.replace(/^\S+ /, "").replace(", but some were skipped.", "…")).sort(), [
    "The boundary of `heat > 900` may be untested: the tests still pass when `>` becomes `>=`…",
    "The effect of `kiln.firings += 1` may be untested: the tests still pass without it…",
  ]);
  assert.match(
    report,
    /It skipped 1 test. Left alone, .*: `src\/kiln.js::load`\.[^]*`src\/kiln.js::cool`: It did not run/,
  );

  // The same gap is not filed again in other words.
  const notes = [{
    anchor: `${KILN}::load`,
    text: "No test takes the branch for `pots === 0`: the tests still pass when it aborts.",
  }];
  await assert.rejects(dream(repo, [`${KILN}::load`], { testCommand, notes }), /nothing new/);
  assert.equal(discoveries.length, 2);
  assert.match((await dream(repo, [`${KILN}::load`], { testCommand })).lines[0], /guard `pots === 0` may be untested/);
});

Deno.test("a survivor that the time ran out on is reported as that", async () => {
  using repo = Repo.create(JAVASCRIPT);
  const { now } = Date;
  const log = (line) => line.endsWith("survived") && (Date.now = () => now() + 600_000);
  const { lines, report, skipped } = await dream(repo, [`${KILN}::fire`], { testCommand, log })
    .finally(() => Date.now = now);
  assert.deepEqual(lines, []);
  assert.match(report, /survived: 1[^]*Not confirmed in time: the effect of `kiln.firings/);
  assert.doesNotMatch(report, /No change got past|then caught/);
  assert.match(skipped[0].reason, /no time to confirm/);
});

Deno.test("the editor dreams about uncommitted lines, shows a gap on its line, and opens its test and its change", async () => {
  using repo = Repo.create(JAVASCRIPT);
  repo.edit(KILN, "heat > 900", "heat > 950");
  repo.edit(KILN, "heat >= 50", "50 <= heat");
  await using client = await Client.start(repo, { settings: { dream: { testCommand } } });
  await client.open(KILN);
  await client.act(KILN, "cool", /Dream about my changes/);
  const [gap, ...others] = await client.diagnostics(KILN, (all) => all.length > 0);
  assert.deepEqual([client.covered(KILN, gap.range), others], ["heat > 950", []]);
  await client.edit(KILN, "  return heat > 950;\n}\n\n", "\n  return heat > 950;\n}\n");
  await client.diagnostics(KILN, ([moved]) => moved.range.start.line === gap.range.start.line + 1);

  await client.act(KILN, "heat > 950", /Open the nearest test/);
  assert.deepEqual([client.shown.at(-1).uri, client.shown.at(-1).selection.start.line], [client.uri(TEST), 2]);
  await client.act(KILN, "heat > 950", /Show the change/);
  assert.match(Deno.readTextFileSync(fileURLToPath(client.shown.at(-1).uri)), /^-heat > 950\n\+heat >= 950$/m);
});

Deno.test("deprecated code is told in each language, and so are changes that no test could catch", async () => {
  const files = {
    "a.py": '@deprecated("no")\ndef old(): pass\ndef old2():\n  warn("no", DeprecationWarning)\n' +
      'class Old:\n  """Gone.\n\n  .. deprecated:: 2\n  """\n  def m(self): pass\n' +
      'def kept(a):\n  if a:\n    warn("no", DeprecationWarning)\n',
    "a.ts": "/** @deprecated */\nexport function old() {}\nexport function kept() {}\n",
    "a.go": "package a\n// Old is old.\n//\n// Deprecated: use Kept.\nfunc Old() {}\nfunc kept() {}\n",
    "a.rs": '#[deprecated(note = "no")]\n#[inline]\nfn old() {}\nfn kept() {}\n',
  };
  for (const [file, text] of Object.entries(files)) {
    const { routines } = await readSource(file, text);
    assert.deepEqual(routines.filter(({ isLeftAlone }) => !isLeftAlone).map(({ name }) => name), ["kept"], file);
  }
  assert.ok((await readSource("a.js", "function f(a){return a>1}".repeat(20))).routines[0].isLeftAlone);
  const rust =
    "fn f(v: &mut Vec<u8>) { v.reserve(9); #[cfg(windows)] v.clear(); #[cfg(windows)] { v.pop(); } v.sort(); }";
  const [{ mutants }] = (await readSource("a.rs", rust)).routines;
  assert.deepEqual(mutants.filter(({ isFutile }) => !isFutile).map(({ from }) => from), ["v.sort()"]);
});

Deno.test("an undone fix gives back the old text, in changes that can each be found again", async () => {
  const line = fc.constantFrom("  a();\n", "  b();\n", "  if (a) b();\n", "  c(1);\n", "  c(2);\n", "  d();\n");
  const text = fc.array(line, { maxLength: 8 }).map((lines) => `function f() {\n${lines.join("")}}\n`);
  let undone = 0;
  await fc.assert(
    fc.asyncProperty(text, text, async (today, old) => {
      const mutants = undoing(await readSource("a.js", today), old);
      if (mutants.length === 0) return;
      undone++;
      assert.equal(edited(today, mutants.map(({ at, from, to }) => ({ at, end: at + from.length, text: to }))), old);
      for (const { at, from } of mutants) assert.deepEqual([today.indexOf(from), today.lastIndexOf(from)], [at, at]);
    }),
    { seed: 7, numRuns: 100 },
  );
  assert.ok(undone > 50, `${undone}`);
});

Deno.test("a test that had no say is found by its mark or its name, and its neighbours are not", () => {
  const cases = [
    [
      "test_a.py",
      "def test_a():\n  heard()\n@pytest.mark.skipif(\n  OLD,\n)\ndef test_b():\n  silent()\ndef test_c():\n  heard()",
    ],
    [
      "test_a.py",
      "def test_b(\n  x,\n):\n  try:\n    k.silent(x)\n\n  except E:\n    pytest.skip()\ndef test_c():\n  heard()",
    ],
    ["test_a.py", 'np = pytest.importorskip("numpy")\ndef test_b():\n  silent()'],
    ["test_a.py", "def test_b(x):\r\n  silent()\r\ndef test_bc():\r\n  heard()", {
      name: "test_a.py::test_b[1]",
      why: "red",
    }],
    ["t/test_a.py", "def test_b():\n  silent()", { name: "t/test_a.py", why: "uncollectable" }],
    [
      "a.test.js",
      'describe("a", () => {\n  it.skip("b", () => {\n    silent();\n  });\n  it("c", () => heard());\n});',
    ],
    ["a.test.js", 'test("b (1)", () => silent());\ntest("c", () => heard());', { name: "a > b (1)", why: "network" }],
    [
      "a_test.go",
      "func TestB(t *T) {\n\tif short {\n\t\tt.Skip()\n\t}\n\tsilent()\n}\nfunc TestC(t *T) {\n\theard()\n}",
    ],
    ["a_test.go", "//go:build slow\n\nfunc TestB(t *T) {\n\tsilent()\n}"],
    [
      "a.rs",
      "fn heard() {}\nmod tests {\n  #[test]\n  #[ignore]\n  fn b() {\n    silent();\n  }\n  fn c() { heard() }\n}",
    ],
  ];
  for (const [file, text, ...setAside] of cases) {
    const code = silentTestsIn(file, text, [SKIPPABLE_TEST, CONDITIONAL_TEST], setAside).join("\n");
    assert.deepEqual(["Kiln.silent", "heard", "lent"].filter((name) => usesSymbol(code, name)), ["Kiln.silent"], text);
  }
  assert.ok(usesSymbol("Kiln(3)", "Kiln.__init__"));
});

Deno.test("an operand that may be implied and a guard against nothing are worth no note, even where a fix wrote them", async () => {
  const source = await readSource(
    "a.js",
    `function fire(pots, heat, shelves) {
  if (pots.length === 0) throw new Error("empty");
  if (shelves < 1) throw new Error("no shelf");
  if (heat > 1300) throw new Error("too hot");
  if (pots.length > MAX_POTS) throw new Error("too many");
  if (isWhole(heat) && shelves < pots.length) return 1;
  if (heat === 7 && pots.wet || shelves === 2) return 2;
}`,
  );
  const [routine] = source.routines;
  const fixes = [{ commit: "abcdef0", subject: "Fix firing", symbols: ["fire"], lines: [[3, 7]] }];
  const worthy = (kind) =>
    routine.mutants.filter((mutant) => mutant.kind === kind).filter((mutant) =>
      weigh(unchecked(source, routine, mutant), { fixes, calls: new Map() }).worth >= WORTH_A_NOTE
    ).map(({ from, part }) => kind === "boundary" ? from : part);
  assert.deepEqual(worthy("abort-branch"), ["shelves < 1", "heat > 1300", "pots.length > MAX_POTS"]);
  assert.deepEqual(worthy("boundary"), ["heat > 1300"]);
  assert.deepEqual(worthy("drop-operand"), ["shelves < pots.length", "shelves === 2"]);
});

Deno.test("a plain guard is worth a note only in a public function", async () => {
  const body = `(heat) {\n  if (heat > 1300) throw new Error("too hot");\n  return heat;\n}\n`;
  const source = await readSource("a.js", `function fire${body}function _fire${body}`);
  const worthy = source.routines.filter((routine) =>
    routine.mutants.some((mutant) =>
      weigh(unchecked(source, routine, mutant), { fixes: [], calls: new Map() }).worth >= WORTH_A_NOTE
    )
  );
  assert.deepEqual(worthy.map(({ name }) => name), ["fire"]);
});

Deno.test("a commit that only calls itself a fix is not undone", async () => {
  const subjects = ["Stop using a regex for glazes", "fix: remove redundant copy", "Fix the heat of an empty kiln"];
  subjects.push("Fix #3: Replace 1/0 with Infinity", "fix: use at() instead of slice()", "FIX: more efficient firing");
  subjects.push("fix: allow a wider type for the path", "Fix the annotation of fire");
  subjects.push("Fix a data race on the door", "fix: add Glaze to __all__", "Style fixes");
  assert.deepEqual(subjects.filter((subject) => isTestable({ subject })), ["Fix the heat of an empty kiln"]);

  const kiln = (name) =>
    `export function fire(heat) {\n  let ${name} = heat;\n` +
    [1, 2, 3].map((step) => `  heat += ${step};\n  ${name} += heat;\n`).join("") + `  return ${name};\n}\n`;
  const test =
    'import assert from "node:assert";\nimport { fire } from "../src/kiln.js";\nassert.equal(fire(1), 14);\n';
  for (const hasTest of [false, true]) {
    using repo = Repo.create({ ...JAVASCRIPT, [KILN]: kiln("all"), [TEST]: test });
    repo.write({ [KILN]: kiln("sum"), [TEST]: hasTest ? `${test}fire(2);\n` : test });
    repo.git("commit", "-am", "Fix the sum of heat");
    await repo.json("dream", "--test-command", testCommand);
    assert.equal((await repo.json("list")).discoveries.some(({ text }) => text.includes("undone")), hasTest);
  }
});
