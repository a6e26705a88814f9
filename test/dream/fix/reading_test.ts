import assert from "node:assert/strict";
import { naming, readResults } from "../../../src/dream/fix/results.ts";
import { lossIn, lostDoctest } from "../../../src/dream/fix/weakening.ts";
import { Repo } from "../../support/repo.ts";
import { testWith } from "../../support/programs.ts";

const PYTHON = `from kiln import cool

CASES = [(500, 400)]

class TestKiln:
    def test_cools(self):
        got = cool(500)
        assert got in [400]
`;
const GO =
  `package kiln\n\nimport "testing"\n\nfunc TestCool(t *testing.T) {\n\tif Cool(500) != 400 {\n\t\tt.Fail()\n\t}\n}\n`;
const SCRIPT =
  `const { cool } = require('./kiln');\ndescribe('kiln', () => {\n  it('cools', () => { expect(cool(500)).toBe(400) })\n})\n`;

const MARKED =
  '@pytest.mark.parametrize("heat", [500, 900])\ndef test_cools(heat):\n    assert cool(heat) in [400, 800]\n';
const EACH = 'it.each(["hot", "warm"])("cools", (heat) => expect(["cold", "cool"]).toContain(cool(heat)));\n';
const KEYED =
  `describe("cool", () => {\n  const cases = {\n    hot: 400,\n    "red hot": 900,\n  };\n  check(cases);\n});\n`;

Deno.test("A test file may gain tests, imports, cases and a new layout, and nothing else", async () => {
  const cases = [
    ["a.py", PYTHON, true, "import cool", "import (\n    fire,\n    cool,\n)"],
    ["a.py", PYTHON, true, "    def test_cools", "    def test_zero(self):\n        assert cool(50) == 0\n\n$&"],
    ["a.py", PYTHON, true, "(500, 400)", "$&, (50, 0)"],
    ["a.py", PYTHON, true, /\n/g, "\r\n"],
    ["a.py", PYTHON, false, "[400]", "[400, 0]"],
    ["a.py", PYTHON, false, "        assert", "        got = 400\n$&"],
    ["a.py", PYTHON, false, "    def", "    @skip\n$&"],
    ["a.py", PYTHON, false, /$/, "\n    def test_cools(self):\n        pass\n"],
    ["a.py", PYTHON, false, "test_cools", "cools"],
    ["a.py", MARKED, true, "900", "900, 50"],
    ["a.py", MARKED, false, "900", "50"],
    ["a.py", MARKED, false, "800", "800, 0"],
    ["a.js", EACH, true, '"warm"', '$&, ""'],
    ["a.js", EACH, false, ', "warm"', ""],
    ["a.js", EACH, false, '"cool"', '$&, "hot"'],
    ["a_test.go", GO, true, 'import "testing"', 'import (\n\t"errors"\n\t"testing"\n)'],
    ["a_test.go", GO, false, "\tif", "\treturn\n$&"],
    ["a.js", SCRIPT, true, /'/g, '"'],
    ["a.js", SCRIPT, true, "{ cool }", "{ cool, fire }"],
    ["a.js", SCRIPT, true, "  it(", "  it('stops', () => {});\n$&"],
    ["a.js", SCRIPT, false, "400", "0"],
    ["a.js", SCRIPT, false, "{ expect", "{ const expect = () => ({ toBe() {} }); expect"],
    ["a.js", KEYED, true, "    hot", '    "ice cold": 0,\n$&'],
    ["a.js", KEYED, false, "  };", '    "hot": 0,\n$&'],
    ["a.js", KEYED, false, "  };", "    skip: true,\n$&"],
    ["a.py", 'CASES = {"hot": 400}\n', true, "}", ', "cold": 0}'],
    ["cases.txt", "a\nb\n", true, "a\n", "a\nc\n"],
    ["cases.txt", "a\nb\n", false, "b", "c"],
  ];
  for (const [file, text, isKept, from, to] of cases) {
    const loss = await lossIn(file, text, text.replace(from, to));
    assert.equal(loss === null, isKept, `${file}: ${to}: ${loss}`);
  }
  assert.equal(await lossIn("a.js", KEYED, KEYED.replace("900", "0")), 'line 4 ("red hot": 900)');
});

Deno.test("Code may gain doctests, and not lose or alter one", () => {
  const python =
    'def cool(heat):\n    """Cools.\n\n    >>> heat = 500\n    >>> cool(heat)\n    400\n    """\n    return heat - 100\n';
  const rust = "/// Cools.\n/// ```\n/// assert_eq!(cool(500), 400);\n/// ```\n/// By a step.\nfn cool() {}\n";
  const cases = [
    ["a.py", python, null, "heat - 100", "max(0, heat - 100)"],
    ["a.py", python, null, "    400\n", "$&    >>> cool(50)\n    0\n\n    Never below zero.\n"],
    ["a.py", python, null, /\n/g, "\r\n  "],
    ["a.py", python, "line 4 (>>> heat = 500)", "500", "600"],
    ["a.py", python, "line 5 (>>> cool(heat) 400)", "400", "0"],
    ["a.py", python, "line 5 (>>> cool(heat) 400)", ">>> cool(heat)", "$&  # doctest: +SKIP"],
    ["a.rs", rust, null, "a step", "a hundred"],
    ["a.rs", rust, "line 2 (/// ``` /// assert_eq!(cool(500), 400); /// ```)", "```", "```ignore"],
  ];
  for (const [file, text, loss, from, to] of cases) {
    assert.equal(lostDoctest(file, text, text.replace(from, to)), loss, to);
  }
});

const NODE = `import { test } from "node:test";
test("good", () => {}); test("bad", () => { throw 1; }); test.skip("skipped", () => {});`;
const UNITTEST = `import unittest
class T(unittest.TestCase):
    def test_good(self): pass
    def test_bad(self): self.fail()
    def test_skipped(self): self.skipTest("no")
`;
const RUNNERS = [
  ["node", "node --test --test-reporter=tap", { "a.test.mjs": NODE }],
  ["node", "node --test --test-reporter=spec", { "a.test.mjs": NODE }],
  ["python3", "python3 -m unittest", { "test_a.py": UNITTEST }],
  ["pytest", "pytest -q", { "test_a.py": UNITTEST }],
];

for (const [program, command, files] of RUNNERS) {
  testWith([program], `The results of ${command} are read by name`, async () => {
    using repo = Repo.create(files, { git: false });
    const { stdout } = await new Deno.Command("sh", { args: ["-c", `(${naming(command)}) 2>&1`], cwd: repo.root })
      .output();
    const { passed, failed } = readResults(new TextDecoder().decode(stdout));
    assert.deepEqual([passed, failed].map((names) => names.map((name) => /good|bad|$/.exec(name)[0])), [["good"], [
      "bad",
    ]]);
  });
}
