import assert from "node:assert/strict";
import { testWith } from "../../support/programs.ts";
import { Repo } from "../../support/repo.ts";
import { dream, replay } from "./harness.ts";
import { GO, JAVASCRIPT, PYTEST, PYTHON, RUST, UNITTEST } from "./projects.ts";

/** Dreams about `fire`, whose boundary no test checks. */
async function findsBoundary(repo, file, options = {}) {
  const result = await dream(repo, [`${file}::fire`], options);
  const found = result.discoveries.find(({ text }) => text.includes("boundary of `heat > 900`"));
  assert(found, result.report);
  return { ...found, warnings: result.warnings };
}

const PLAIN_PYTEST = { testCommand: "PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 pytest -q" };

testWith(
  ["pytest"],
  "pytest: tests that are red, do not load or need the network are set aside, and named",
  async () => {
    using repo = Repo.create({
      ...PYTHON,
      "tests/test_kiln.py": `${PYTEST}
import pytest, socket
@pytest.mark.parametrize("glaze", ["ash", "it's - $(red)"])
def test_glaze(glaze): assert glaze == "ash"
def test_weather(): raise socket.gaierror(-3, "no resolver")
`,
      "tests/test_wheel.py": "import no_such_wheel",
    });
    const { warnings, receipt } = await findsBoundary(repo, "oven/kiln.py", PLAIN_PYTEST);
    assert.deepEqual(warnings, [
      "Set aside for failing to load: tests/test_wheel.py; " +
      "for failing with no change: tests/test_kiln.py::test_glaze[it's - $(red)]; " +
      "for needing the network: tests/test_kiln.py::test_weather.",
    ]);
    assert.equal((await replay(repo, [receipt]))[0].outcome, "holds");
  },
);

testWith(["python3"], "unittest: a red test is set aside, and an ignored module is there", async () => {
  using repo = Repo.create({
    ...PYTHON,
    ".gitignore": "_version.py",
    "oven/_version.py": "V = 1",
    "oven/__init__.py": "from ._version import V",
    "tests/test_kiln.py": `${UNITTEST}    def test_red(self): self.fail()\n`,
    "tests/test_wheel.py": "import no_such_wheel",
  });
  assert.deepEqual((await findsBoundary(repo, "oven/kiln.py")).warnings, [
    "Set aside for failing with no change: test_kiln.KilnTest.test_red; for failing to load: test_wheel.",
  ]);
});

Deno.test("node:test: a red test in a group is set aside, and its neighbours still count", async () => {
  using repo = Repo.create({
    ...JAVASCRIPT,
    "test/kiln.test.js": `import assert from "node:assert";
import { describe, it } from "node:test";
import { fire } from "../src/kiln.js";
describe("kiln", () => {
  it("fires", () => assert(fire({ firings: 0 }, 1000)));
  it("costs $5 (#1)", () => assert.fail());
});`,
    "test/wheel.test.js": `import "no-such-wheel";`,
  });
  const { warnings } = await findsBoundary(repo, "src/kiln.js", { testCommand: "node --test" });
  assert.deepEqual(warnings, [
    "Set aside for failing with no change: costs $5 (#1), kiln; for failing to load: test/wheel.test.js.",
  ]);
});

testWith(["go"], "Go: a red test and a package that does not build are set aside", async () => {
  using repo = Repo.create({
    ...GO,
    "kiln/kiln_test.go": `${GO["kiln/kiln_test.go"]}func TestKil(t *testing.T) { t.Fail() }\n`,
    "wheel/wheel_test.go": "package wheel\nvar speed int = missing\n",
  });
  assert.deepEqual((await findsBoundary(repo, "kiln/kiln.go")).warnings, [
    "Set aside for failing with no change: TestKil; for failing to load: example.invalid/oven/wheel.",
  ]);
});

testWith(["cargo"], "Rust: a red test is set aside", async () => {
  using repo = Repo.create({
    ...RUST,
    "src/lib.rs": RUST["src/lib.rs"].replace("#[test]", "#[test] fn fire() { panic!() }\n$&"),
  });
  assert.deepEqual((await findsBoundary(repo, "src/lib.rs")).warnings, [
    "Set aside for failing with no change: tests::fire.",
  ]);
});

Deno.test("a step of the test script that fails, and is no test, is left out", async () => {
  const scripts = { test: "house-style && node --test" };
  using repo = Repo.create({ ...JAVASCRIPT, "package.json": JSON.stringify({ type: "module", scripts }) });
  assert.match((await findsBoundary(repo, "src/kiln.js")).receipt.command, /" && node --test$/);
});

Deno.test("a test that fails only where the runner is started bare is set aside, and is not called flaky", async () => {
  const scripts = { test: "! grep -q shadow_ src/kiln.js && export GLAZE=1 && node --test" };
  using repo = Repo.create({
    ...JAVASCRIPT,
    "package.json": JSON.stringify({ type: "module", scripts }),
    "test/glaze.test.js": `import test from "node:test";\ntest("glazed", () => process.env.GLAZE.length);\n`,
  });
  assert.match((await findsBoundary(repo, "src/kiln.js")).receipt.command, /" && node --test .*glazed/);
});

Deno.test("a command that refuses traced code is not said to load another copy", async () => {
  using repo = Repo.create(JAVASCRIPT);
  const testCommand = "! grep -c shadow_ src/kiln.js && node test/kiln.test.js";
  await assert.rejects(dream(repo, ["src/kiln.js"], { testCommand }), /do not start on code that logs what runs/);
});

Deno.test("a tool may write among the packages, and the user's stay as they are", async () => {
  using repo = Repo.create({
    ...JAVASCRIPT,
    ".gitignore": "node_modules",
    "node_modules/tool/index.js": `require("fs").writeFileSync(__dirname + "/state", "")`,
  });
  await findsBoundary(repo, "src/kiln.js", { testCommand: "node node_modules/tool && node test/kiln.test.js" });
  assert.equal(Array.from(Deno.readDirSync(repo.path("node_modules/tool"))).length, 1);
});

Deno.test("a mutant that makes a test empty the worktree, or allocate without end, harms no other", async () => {
  using repo = Repo.create({
    ...JAVASCRIPT,
    "src/kiln.js": `${JAVASCRIPT["src/kiln.js"]}export function scratch(plan) {
  plan.folder = "/no/such/folder";
  plan.left -= 1;
  return plan;
}\n`,
    "test/kiln.test.js": `${JAVASCRIPT["test/kiln.test.js"]}import fs from "node:fs";
import { scratch } from "../src/kiln.js";
const plan = { folder: ".", left: 1 }, held = [];
while (scratch(plan).left > 0) held.push(Buffer.alloc(2 ** 24, 1));
if (plan.folder === ".") for (const name of ["src", "test", "package.json"]) fs.rmSync(name, { recursive: true });
assert(plan.folder !== ".");`,
  });
  const fates = [];
  const options = { testCommand: "node test/kiln.test.js", log: (line) => fates.push(line) };
  const { lines } = await dream(repo, ["src/kiln.js::scratch", "src/kiln.js::fire"], options);
  assert(lines.some((line) => line.includes("heat > 900")) && !lines.some((line) => line.includes("::scratch")));
  assert.match(fates.join("\n"), /plan\.folder = .*: caught/);
  assert.match(fates.join("\n"), /plan\.left -= 1.*: (?:caught|timed out)/);
});

Deno.test("of a flood with no line feed, little is kept", async () => {
  using repo = Repo.create(JAVASCRIPT);
  const testCommand = "yes 'progress 10%' | tr '\\n' '\\r' | head -c 30000000; exit 1";
  await assert.rejects(dream(repo, ["src/kiln.js"], { testCommand }), ({ message, failure }) => {
    assert.match(message, /fail before any change.*\(prog/);
    return failure.run.output.length < 15_000_000;
  });
});

Deno.test("an unwritable state folder is refused before any test runs", async () => {
  using repo = Repo.create(JAVASCRIPT);
  const { code, stderr } = await repo.run(["dream"], { env: { XDG_STATE_HOME: repo.path("package.json/state") } });
  assert.match(stderr, /cannot be written.*XDG_STATE_HOME/);
  assert.deepEqual([code, repo.git("branch", "--list", "dream/*")], [2, ""]);
});
