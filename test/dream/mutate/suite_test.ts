import assert from "node:assert/strict";
import { isMutable } from "../../../src/dream/mutate/dialects.ts";
import { findSuite } from "../../../src/dream/mutate/suite.ts";
import { Repo } from "../../support/repo.ts";

function suiteIn(files, file, given = undefined) {
  using repo = Repo.create(files, { git: false });
  const suite = findSuite(repo.root, Object.keys(files), file, given);
  const narrowed = (...tests) => suite.narrowings.map((narrow) => narrow(tests).replace(/PATH=\S+ && /, ""));
  return suite && { ...suite, narrowed };
}

const npm = (scripts) => ({ "package.json": JSON.stringify({ scripts }) });

Deno.test("each kind of project has its test command found", () => {
  const cases = [
    [npm({ test: "jest" }), "a.js", "npm test"],
    [{ "package.json": `\uFEFF${npm({ test: "jest" })["package.json"]}` }, "a.js", "npm test"],
    [npm({ test: `echo "Error: no test specified" && exit 1` }), "a.js", undefined],
    [{ "package.json": "{", "a.test.js": "" }, "a.js", "node --test"],
    [{ "deno.json": "{}" }, "a.ts", "deno test -A"],
    [{ "deno.jsonc": `{ // ours\n"tasks": { "test": "deno test --allow-read" } }` }, "a.ts", "deno test --allow-read"],
    [{ "my web/package.json": npm({ test: "jest" })["package.json"] }, "my web/src/a.js", "cd 'my web' && npm test"],
    [{ "tests/test_a.py": "def test_a(): pass" }, "a.py", "python3 -m pytest -q"],
    [{ "tests/test_a.py": "import unittest" }, "a.py", "python3 -m unittest discover -s tests"],
    [{ "tests/test_a.py": "import unittest", "tests/__init__.py": "" }, "a.py", "python3 -m unittest"],
    [{ "go.mod": "", "tool/go.mod": "" }, "tool/x/a.go", "cd tool && go test ./..."],
    [{ "Cargo.toml": "[workspace]", "a/Cargo.toml": "" }, "a/src/lib.rs", "cargo test -q --workspace"],
    [npm({ test: "jest" }), "a.py", undefined],
    [{ ...npm({}), "bun.lock": "", "a.test.ts": "" }, "a.ts", "bun test"],
    [{ ...npm({ test: "jest" }), ".pnp.cjs": "" }, "a.ts", "yarn test"],
    [{ ...npm({ test: "yarn eslint . && yarn tsc --noEmit && jest" }), ".pnp.cjs": "" }, "a.ts", "yarn exec jest"],
    [
      { "test_a.py": "", "pyproject.toml": `[tool.pytest]\naddopts = [\n"--cov=a",\n]` },
      "a.py",
      "python3 -m pytest -q --no-cov",
    ],
    [
      { "test_a.py": "", "tox.ini": "[pytest]\naddopts = -v\n[testenv]\ncommands = pytest --cov" },
      "a.py",
      "python3 -m pytest -q",
    ],
  ];
  for (const [files, file, command] of cases) assert.equal(suiteIn(files, file)?.command, command);
});

Deno.test("linters and coverage are left out of a test script, and a type check is run apart", () => {
  const scripts = { pretest: "eslint .", test: "tsc -p spec.json && npm run unit", unit: "vitest --run" };
  const suite = suiteIn({ ...npm(scripts), "spec.json": `{ "noEmit": true }` }, "a.ts");
  assert.equal(suite.command, "npm exec -c 'vitest --run --coverage.enabled=false'");
  assert.equal(suite.typeCheck, "npm exec -c 'tsc -p spec.json'");
  assert.deepEqual(suite.narrowed("a.test.ts"), ["vitest --run --coverage.enabled=false --bail=1 a.test.ts"]);
});

Deno.test("scripts that are run by a list or a pattern are sorted in the same way", () => {
  const parts = { "test:lint": "eslint .", "test:types": "tsc --noEmit", "test:unit": "mocha", "test:unit:watch": "w" };
  const suiteOf = (test) => suiteIn(npm({ test, ...parts }), "a.ts");
  for (
    const test of [
      "npm-run-all --silent -p test:lint test:types test:unit",
      `run-s "test:*"`,
      "pnpm run '/^test:[a-z]+$/'",
    ]
  ) {
    const { command, typeCheck } = suiteOf(test);
    assert.deepEqual([command, typeCheck], ["npm exec -c mocha", "npm exec -c 'tsc --noEmit'"], test);
  }
  for (const test of [`run-s test:lint "test:unit -- --grep a"`, "run-p --race test:*", "pnpm run /(/"]) {
    assert.equal(suiteOf(test).command, "npm test", test);
  }
});

Deno.test("Vitest's type check is run apart too", () => {
  const { command, typeCheck } = suiteIn(npm({ test: "vitest run --typecheck" }), "a.ts");
  assert.deepEqual([command, typeCheck], [
    "npm exec -c 'vitest run --coverage.enabled=false'",
    "npm exec -c 'vitest run --typecheck.only --passWithNoTests'",
  ]);
});

Deno.test("a script named lint is left out whole, however it is called, and so is an audit", () => {
  const lint = { pretest: "npm run --silent lint", lint: "house-style .", postlint: "eclint check" };
  const scripts = {
    ...lint,
    test: "npm run -s unit",
    unit: "tape test",
    posttest: "npx npm@'>=10' audit --production",
  };
  assert.equal(suiteIn(npm(scripts), "a.js").command, "npm exec -c 'tape test'");
});

Deno.test("a type check or tests within a lint script are kept", () => {
  const suite = suiteIn(
    npm({ test: "npm run lint-all", "lint-all": "house-style . && tsc --noEmit && mocha" }),
    "a.ts",
  );
  assert.deepEqual([suite.command, suite.typeCheck], ["npm exec -c mocha", "npm exec -c 'tsc --noEmit'"]);
});

Deno.test("the bare runner keeps what builds and tests, and is guessed only where it must be the one", () => {
  const bare = (files) => {
    using repo = Repo.create(files, { git: false });
    return findSuite(repo.root, [], "a.js").adjusted({ setAside: [], bare: true }).command.replace(/PATH=\S+ && /, "");
  };
  const test = "house-style && tsc && nyc --lines 100 mocha && node test/old.js && size-limit";
  assert.equal(bare(npm({ test })), "tsc && mocha && node test/old.js");
  const wrapped = { ...npm({ test: "toolkit test" }), "node_modules/.bin/jest": "" };
  assert.equal(bare(wrapped), "jest --coverage=false");
  assert.equal(bare({ ...wrapped, "node_modules/.bin/mocha": "" }), "npm test");
  assert.equal(bare({ ...wrapped, "pnpm-workspace.yaml": "packages: [a]" }), "npm test");
});

Deno.test("a few tests are run with the suite's options, without its paths, and with names that stay text", () => {
  const files = { ...npm({ test: "tsc && c8 --100 mocha -r test/setup.js 'test/**/*.js'" }), "test/setup.js": "" };
  const mocha = `mocha -r test/setup.js --bail 'test/$(x) '\\''a.js'`;
  assert.deepEqual(suiteIn(files, "a.ts").narrowed("test/$(x) 'a.js"), [mocha, `tsc && ${mocha}`]);
  assert.deepEqual(suiteIn({ "tests/a.py": "" }, "a.py", "uv run pytest -q tests").narrowed("tests/a.py::b"), [
    "uv run pytest -q -x --tb=line tests/a.py::b",
  ]);
  assert.deepEqual(suiteIn({}, "a.go", "go test -race ./...").narrowed("kiln"), ["go test -race -failfast ./kiln"]);
  assert.deepEqual(suiteIn({}, "a.py", "make check").narrowed("a"), []);
  assert.equal(suiteIn({}, "a.js", "pytest"), null);
});

Deno.test("only the project's own code is mutated", () => {
  const others = "a_test.go test_a.py src/a.spec.ts tests/util.py a.d.ts vite.config.ts examples/a.js conftest.py a.rb";
  assert.deepEqual(
    `${others} .yarn/releases/yarn.cjs web/.pnp.cjs src/latest.py contest/a.ts`.split(" ").filter(isMutable),
    [
      "src/latest.py",
      "contest/a.ts",
    ],
  );
});
