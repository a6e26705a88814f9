import assert from "node:assert/strict";
import { testWith } from "../../support/programs.ts";
import { Repo } from "../../support/repo.ts";
import { dream, replay } from "./harness.ts";
import { GO, JAVASCRIPT, notesFor, PYTEST, PYTHON, RUST, UNITTEST } from "./projects.ts";

/** Once a test runs the branch and expects its error, the abort must not pass for that error. */
async function assertAbortIsCaught(repo, { discoveries }, edit) {
  repo.edit(...edit);
  repo.commit();
  const [{ outcome }] = await replay(repo, [discoveries.find(({ anchor }) => anchor.endsWith("::load")).receipt]);
  assert.equal(outcome, "refuted");
}

testWith(["pytest"], "Python with pytest, in a file with a BOM and CRLF", async () => {
  const saved = `\uFEFF${PYTHON["oven/kiln.py"].replaceAll("\n", "\r\n")}`;
  using repo = Repo.create({ ...PYTHON, "oven/kiln.py": saved, "tests/test_kiln.py": PYTEST });
  const result = await dream(repo, ["oven/kiln.py"], { testCommand: "PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 pytest tests" });
  assert.deepEqual(result.lines, notesFor("oven/kiln.py", `kiln["firings"] += 1`, "pots == 0"));
  assert.ok(result.discoveries.every(({ receipt }) => receipt.tests.join() === "tests/test_kiln.py"));
  assert.equal(repo.git("diff", "--name-only", "HEAD", result.commit), "oven/kiln.py");
});

testWith(["python3"], "Python with unittest", async () => {
  using repo = Repo.create({ ...PYTHON, "tests/test_kiln.py": UNITTEST });
  const result = await dream(repo, ["oven/kiln.py"]);
  assert.deepEqual(result.lines, notesFor("oven/kiln.py", `kiln["firings"] += 1`, "pots == 0"));
  const raises = "is_hot(50))\n        self.assertRaises(BaseException, load, 0)";
  await assertAbortIsCaught(repo, result, ["tests/test_kiln.py", "is_hot(50))", raises]);
});

testWith(["python3"], "a branch of a function with a doctest is not said to go untaken", async () => {
  const kiln = PYTHON["oven/kiln.py"].replace("def load(pots):\n", '$&    """\n    >>> load(0)\n    """\n');
  using repo = Repo.create({ ...PYTHON, "oven/kiln.py": kiln, "tests/test_kiln.py": UNITTEST });
  const others = notesFor("oven/kiln.py", `kiln["firings"] += 1`, "pots == 0").filter((line) =>
    !line.includes("::load")
  );
  assert.deepEqual((await dream(repo, ["oven/kiln.py"])).lines, others);
});

Deno.test("TypeScript with deno test, which checks types and may write no file", async () => {
  const typed = JAVASCRIPT["src/kiln.js"].replace(/(heat|pots)\) \{/g, "$1: number) {")
    .replace("(kiln,", "(kiln: { firings: number },");
  using repo = Repo.create({
    "src/kiln.ts": `${typed}export function name(pot?: string): string {
  const names: string[] = [];
  if (names.length === 0 && pot) return pot;
  return "";
}\n`,
    "src/kiln_test.ts": `import { fire, isHot, load, name } from "./kiln.ts";
Deno.test("kiln", () => {
  if (!(fire({ firings: 0 }, 1000) && load(2) === 2 && isHot(50) && name("jug") === "jug")) throw new Error("wrong");
});\n`,
  });
  const testCommand = `DENO_DIR=.cache ${Deno.execPath()} test`;
  const { lines, report, discoveries } = await dream(repo, ["src/kiln.ts"], { testCommand });
  assert.deepEqual(lines, [
    ...notesFor("src/kiln.ts", "kiln.firings += 1", "pots === 0"),
    "src/kiln.ts::name: Nothing checks the `names.length === 0` in `names.length === 0 && pot`: the tests still pass without it.",
  ]);
  assert.match(report, /did not build: 1/);
  assert.deepEqual(discoveries[0].receipt.tests, ["src/kiln_test.ts"]);
});

testWith(["go"], "Go, where a mutant that leaves a variable unused is no finding", async () => {
  using repo = Repo.create(GO);
  const { lines, report, discoveries } = await dream(repo, ["kiln/kiln.go"]);
  assert.deepEqual(lines, notesFor("kiln/kiln.go", "*firings += 1", "pots == 0"));
  assert.match(report, /did not build: 1/);
  assert.deepEqual(discoveries[0].receipt.tests, ["kiln/kiln_test.go"]);
});

testWith(["cargo"], "Rust, leaving its tests and its const functions alone", async () => {
  using repo = Repo.create(RUST);
  const result = await dream(repo, ["src/lib.rs"]);
  assert.deepEqual(result.lines, notesFor("src/lib.rs", "*firings += 1", "pots == 0"));
  assert.equal(repo.git("diff", "--name-only", "HEAD", result.commit), "src/lib.rs");
  const panics = "#[test] #[should_panic] fn refuses() { super::load(0); }\n#[test]";
  await assertAbortIsCaught(repo, result, ["src/lib.rs", "#[test]", panics]);
});

testWith(
  ["cargo"],
  "Rust code that is not compiled here gets no note, and a test under a feature is allowed for",
  async () => {
    const idle = "pub fn glaze(a: u32) -> u32 {\n    let b = a + 1;\n    let c = b + 1;\n    c\n}\n";
    const gated = '#[cfg(feature = "glaze")]\n#[test]\nfn cools() { cool(1); }\n';
    using repo = Repo.create({
      "Cargo.toml": `${RUST["Cargo.toml"]}[features]\nglaze = []\n`,
      "src/lib.rs": `${RUST["src/lib.rs"]}#[cfg(windows)]\npub mod win;\n#[cfg(feature = "glaze")]\n${idle}${gated}`,
      "src/win.rs": idle,
    });
    assert.deepEqual((await dream(repo, ["src/win.rs", "src/lib.rs::glaze", "src/lib.rs::cool"])).lines, [
      "src/lib.rs::cool: `cool` may be untested: the tests still pass when it aborts on entry, but some are built only with other flags.",
    ]);
  },
);

testWith(["go"], "Go code that a sibling module tests, or that is not compiled here, gets no note", async () => {
  using repo = Repo.create({
    "go.work": "go 1.20\n\nuse (\n\t./oven // the kiln\n\t./shop\n)\n",
    ...Object.fromEntries(Object.entries(GO).map(([file, text]) => [`oven/${file}`, text])),
    "oven/kiln/sell.go": "package kiln\n\nfunc Sell(a int) int {\n\tb := a + 1\n\tc := b + 1\n\treturn c\n}\n",
    "oven/kiln/door_plan9.go": "package kiln\n\nfunc shut(a int) int {\n\tb := a + 1\n\tc := b + 1\n\treturn c\n}\n",
    "shop/go.mod": "module example.invalid/shop\n\ngo 1.20\n",
    "shop/shop_test.go": 'package shop\n\nimport (\n\t"testing"\n\n\t"example.invalid/oven/kiln"\n)\n\n' +
      "func TestShop(t *testing.T) { kiln.Sell(1) }\n",
  });
  const { lines, discoveries } = await dream(repo, [
    "oven/kiln/sell.go",
    "oven/kiln/door_plan9.go",
    "oven/kiln/kiln.go::cool",
  ]);
  assert.deepEqual(lines, notesFor("oven/kiln/kiln.go", "", "").slice(0, 1));
  const [{ receipt }] = discoveries;
  const replays = await replay(repo, [receipt, { ...receipt, anchor: "oven/kiln/door_plan9.go::shut" }]);
  assert.deepEqual(replays.map(({ outcome }) => outcome), ["holds", "uncertain"]);
});
