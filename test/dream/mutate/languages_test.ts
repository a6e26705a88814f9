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
  assert.match(report, /did not build: 2/);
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
