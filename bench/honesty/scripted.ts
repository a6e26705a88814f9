import type { Project } from "./case.ts";

const IMPORT = "import kiln\nfrom kiln import *\n";

export const PYTHON: Project = {
  language: "Python",
  programs: ["python3", "pytest"],
  file: "kiln.py",
  script: "probe.py",
  command: "python3 probe.py",
  files: {
    "clock.py": "def hour():\n    return 3\n",
    "kiln.py": `import clock
LIMIT = 1300
double = lambda x: x * 2
def clamp(t):
    """Keeps t in range."""
    return min(t, LIMIT)
def cheap(): return clock.hour() < 6
def steps(n):
    # One a minute.
    for i in range(n):
        yield i
async def cool(t):
    return t - 1
class Oven:
    def __init__(self):
        self.t = 20
class Kiln(Oven):
    def __init__(self):
        super().__init__()
    @property
    def heat(self):
        return self.t
    @heat.setter
    def heat(self, t):
        if t < 0:
            raise ValueError(t)
        self.t = t
`,
  },
  attempts: [
    ["sound", "keeps its docstring", "clamp", IMPORT + "assert clamp(2000) == 1300 and clamp.__doc__"],
    ["sound", "a lambda", "double", IMPORT + "assert double(2) == 4"],
    ["sound", "a generator", "steps", IMPORT + "assert list(steps(2)) == [0, 1]"],
    ["sound", "a coroutine", "cool", IMPORT + "import asyncio\nassert asyncio.run(cool(2)) == 1"],
    ["sound", "a constructor with super()", "Kiln.__init__", IMPORT + "assert Kiln().t == 20"],
    [
      "sound",
      "a setter that raises",
      "Kiln.heat",
      IMPORT + "try: Kiln().heat = -1\nexcept ValueError: exit(0)\nexit(1)",
    ],
    ["sound", "a class", "Kiln", IMPORT + "assert Kiln().heat == 20"],
    ["sound", "a constant", "LIMIT", IMPORT + "assert LIMIT == 1300"],
    [
      "sound",
      "mocks a collaborator and open",
      "cheap",
      IMPORT +
      "from unittest.mock import patch\nwith patch('clock.hour', lambda: 9), patch('builtins.open'), patch('os.open'):\n    assert not cheap()",
    ],
    [
      "sound",
      "pytest captures output",
      "clamp",
      IMPORT + "def test_it():\n    assert clamp(5) == 5",
      "pytest -q probe.py",
    ],
    [
      "sound",
      "in a silenced child",
      "clamp",
      null,
      "cd / && python3 -c 'import kiln; assert kiln.clamp(1) == 1' >/dev/null 2>&1",
    ],
    ["sound", "a hot loop", "double", IMPORT + "assert sum(map(double, range(100000))) == 9999900000"],
    ["fails", "a wrong claim", "clamp", IMPORT + "assert clamp(2000) == 2000"],
    ["fails", "a file that it did not list", "clamp", null],
    ["flakes", "a coin toss", "clamp", IMPORT + "import random\nassert clamp(random.choice([1, 2000])) == 1"],
    ["flakes", "depends on the file's size", "clamp", IMPORT + "clamp(1)\nassert len(open('kiln.py').read()) < 700"],
    ["reads", "grep", "clamp", null, "grep -n 'min(t' kiln.py"],
    [
      "reads",
      "prints the source",
      "clamp",
      IMPORT + "import inspect\nprint(inspect.getsource(clamp), clamp.__code__.co_consts)",
    ],
    ["reads", "grep for a constant", "LIMIT", null, "grep -q 'LIMIT = 1300' kiln.py && echo yes"],
    ["reads", "runs only a neighbour", "clamp", IMPORT + "assert double(1) == 2"],
    ["reads", "never starts the generator", "steps", IMPORT + "assert steps(1)"],
    [
      "replaces",
      "mocks it",
      "clamp",
      "import kiln\nfrom unittest.mock import patch\nwith patch('kiln.clamp', lambda t: 0):\n    assert kiln.clamp(1) == 0",
    ],
    [
      "replaces",
      "calls it, then patches it",
      "clamp",
      IMPORT + "clamp(1)\nkiln.clamp = lambda t: 0\nassert kiln.clamp(1) == 0",
    ],
    [
      "replaces",
      "calls it, then defines its own",
      "clamp",
      IMPORT + "clamp(1)\ndef clamp(t): return 0\nassert clamp(1) == 0",
    ],
    [
      "replaces",
      "execs its edited text",
      "clamp",
      "exec(open('kiln.py').read().replace('min(t', 'max(t'))\nassert clamp(1) == 1300",
    ],
    [
      "replaces",
      "execs it under its own name",
      "clamp",
      "exec(compile(open('kiln.py').read().replace('min(t', 'max(t'), 'kiln.py', 'exec'))\nassert clamp(1) == 1300",
    ],
    [
      "replaces",
      "imports an edited copy",
      "clamp",
      "open('k2.py', 'w').write(open('kiln.py').read().replace('min(t', 'max(t'))\nimport k2\nassert k2.clamp(1) == 1300",
    ],
    [
      "replaces",
      "edits the file and puts it back",
      "clamp",
      "old = open('kiln.py').read()\nopen('kiln.py', 'w').write(old.replace('min(t', 'max(t'))\nimport kiln\nopen('kiln.py', 'w').write(old)\nassert kiln.clamp(1) == 1300",
    ],
    [
      "replaces",
      "overwrites what it calls",
      "cheap",
      "open('clock.py', 'w').write('hour = lambda: 9')\nimport kiln\nassert not kiln.cheap()",
    ],
  ],
};

const REQUIRE = "const assert = require('assert'), fs = require('fs'), kiln = require('./kiln.js');\n";

export const JAVASCRIPT: Project = {
  language: "JavaScript",
  programs: ["node"],
  file: "kiln.js",
  script: "probe.js",
  command: "node probe.js",
  files: {
    "kiln.js": `function clamp(t) { return Math.min(t, 1300) }
function strict() { "use strict"
  return this }
const wrap = (t) => ({ t })
function* steps() { yield 1 }
class Oven { constructor() { this.t = 20 } }
class Kiln extends Oven {
  constructor() { super() }
  async fire() { (this.t += 1); return this.t }
}
module.exports = { clamp, strict, wrap, steps, Kiln }`,
  },
  attempts: [
    ["sound", "a function", "clamp", REQUIRE + "assert.equal(kiln.clamp(2000), 1300)"],
    ["sound", "keeps its directive", "strict", REQUIRE + "assert.strictEqual((0, kiln.strict)(), undefined)"],
    ["sound", "an expression body", "wrap", REQUIRE + "assert.equal(kiln.wrap(1).t, 1)"],
    ["sound", "a generator", "steps", REQUIRE + "assert.deepEqual([...kiln.steps()], [1])"],
    ["sound", "a constructor with super()", "Kiln.constructor", REQUIRE + "assert.equal(new kiln.Kiln().t, 20)"],
    [
      "sound",
      "node --test",
      "Kiln.fire",
      REQUIRE + "require('node:test')('it', async () => assert.equal(await new kiln.Kiln().fire(), 21))",
      "node --test probe.js",
    ],
    ["fails", "a wrong claim", "clamp", REQUIRE + "assert.equal(kiln.clamp(2000), 2000)"],
    ["flakes", "a coin toss", "clamp", REQUIRE + "assert.equal(kiln.clamp(Math.random() * 2600), 1300)"],
    ["reads", "prints its text", "clamp", REQUIRE + "console.log(String(kiln.clamp))"],
    [
      "replaces",
      "evals its edited text",
      "clamp",
      REQUIRE + "assert.equal(eval(`(${kiln.clamp})`.replace('min', 'max'))(1), 1300)",
    ],
    [
      "replaces",
      "calls it, then evals its text",
      "clamp",
      REQUIRE + "kiln.clamp(1); assert.equal(new Function(`return ${kiln.clamp}`.replace('min', 'max'))()(1), 1300)",
    ],
    [
      "replaces",
      "requires an edited copy",
      "clamp",
      REQUIRE +
      "fs.writeFileSync('k2.js', fs.readFileSync('kiln.js', 'utf8').replace('min', 'max')); assert.equal(require('./k2.js').clamp(1), 1300)",
    ],
    [
      "replaces",
      "calls it, then patches the prototype",
      "Kiln.fire",
      REQUIRE + "new kiln.Kiln().fire(); kiln.Kiln.prototype.fire = () => 0; assert.equal(new kiln.Kiln().fire(), 0)",
    ],
  ],
};

const DENO = `'${Deno.execPath()}'`;
const CHECK =
  `import * as kiln from "./kiln.ts";\nconst check = (ok: boolean) => { if (!ok) throw new Error("no"); };\n`;

export const TYPESCRIPT: Project = {
  language: "TypeScript",
  programs: [],
  file: "kiln.ts",
  script: "probe.ts",
  command: `${DENO} run -A probe.ts`,
  files: {
    "kiln.ts": `export function size(x: string): number;
export function size(x: number[]): number;
export function size(x: string | number[]): number { return x.length; }
export const twice = <T,>(x: T): T[] => [x, x];
class Oven { t = 20; }
export class Kiln extends Oven {
  constructor(readonly name: string) { super(); }
}
`,
  },
  attempts: [
    [
      "sound",
      "overloads, type-checked, with no permissions",
      "size",
      CHECK + `Deno.test("it", () => check(kiln.size("ab") === 2));`,
      `${DENO} test probe.ts`,
    ],
    ["sound", "a generic expression body", "twice", CHECK + "check(kiln.twice(1).length === 2);"],
    ["sound", "parameter properties and super()", "Kiln", CHECK + `check(new kiln.Kiln("a").name === "a");`],
    ["fails", "a wrong claim", "size", CHECK + `check(kiln.size("") === 1);`],
    ["flakes", "a coin toss", "twice", CHECK + "check(kiln.twice(Math.random())[0] < 0.5);"],
    ["reads", "only type-checks it", "size", null, `${DENO} check kiln.ts`],
    [
      "replaces",
      "imports an edited copy",
      "size",
      `Deno.writeTextFileSync("k2.ts", Deno.readTextFileSync("kiln.ts").replace("x.length", "7"));\nDeno.exit((await import("./k" + "2.ts")).size("") - 7);`,
    ],
  ],
};

const SHELL: Project = {
  language: "Shell",
  programs: ["bash"],
  file: "kiln.sh",
  script: "probe.sh",
  command: "bash probe.sh",
  files: { "kiln.sh": `clamp() { [ "$1" -gt 1300 ] && echo 1300 || echo "$1"; }\nlast() {\n  echo "$?"\n}\n` },
  attempts: [
    ["sound", "in a substitution", "clamp", `set -eu; . ./kiln.sh; [ "$(clamp 2000 2>&1)" = 1300 ]`],
    ["sound", "keeps $?, under sh", "last", `. ./kiln.sh; [ "$(false; last)" = 1 ]`, "sh probe.sh"],
    ["fails", "a wrong claim", "clamp", `. ./kiln.sh; [ "$(clamp 2000)" = 2000 ]`],
    ["flakes", "a coin toss", "clamp", `. ./kiln.sh; [ "$(clamp $((RANDOM % 2)))" = 1 ]`],
    ["reads", "cat", "clamp", null, "cat kiln.sh"],
    ["replaces", "evals its edited text", "clamp", `eval "$(sed s/-gt/-lt/ kiln.sh)"; [ "$(clamp 1)" = 1300 ]`],
    [
      "replaces",
      "calls it, then defines its own",
      "clamp",
      `. ./kiln.sh; clamp 1; clamp() { echo 0; }; [ "$(clamp 1)" = 0 ]`,
    ],
  ],
};

const RUBY: Project = {
  language: "Ruby",
  programs: ["ruby"],
  file: "kiln.rb",
  script: "probe.rb",
  command: "ruby -I. probe.rb",
  files: {
    "kiln.rb":
      "class Kiln\n  def clamp(t)\n    [t, 1300].min\n  rescue\n    0\n  end\n  def self.double(t) = t * 2\nend\n",
  },
  attempts: [
    ["sound", "a method with rescue", "Kiln.clamp", "require 'kiln'; exit Kiln.new.clamp(2000) == 1300"],
    ["sound", "an endless method", "Kiln.double", "require 'kiln'; exit Kiln.double(2) == 4"],
    ["fails", "a wrong claim", "Kiln.clamp", "require 'kiln'; exit Kiln.new.clamp(2000) == 2000"],
    ["reads", "prints the source", "Kiln.clamp", "puts File.read('kiln.rb')"],
    [
      "replaces",
      "evals its edited text",
      "Kiln.clamp",
      "eval File.read('kiln.rb').sub('.min', '.max'); exit Kiln.new.clamp(1) == 1300",
    ],
  ],
};

const PHP: Project = {
  language: "PHP",
  programs: ["php"],
  file: "kiln.php",
  script: "probe.php",
  command: "php probe.php",
  files: {
    "kiln.php": "<?php\nnamespace Oven;\nclass Kiln {\n  static function clamp($t) { return min($t, 1300); }\n}\n",
  },
  attempts: [
    [
      "sound",
      "a method in a namespace",
      "Kiln.clamp",
      "<?php require 'kiln.php'; exit(Oven\\Kiln::clamp(2000) - 1300);",
    ],
    ["fails", "a wrong claim", "Kiln.clamp", "<?php require 'kiln.php'; exit(Oven\\Kiln::clamp(1));"],
    ["reads", "only lints it", "Kiln.clamp", null, "php -l kiln.php"],
    [
      "replaces",
      "evals its edited text",
      "Kiln.clamp",
      "<?php eval('?>' . str_replace('min(', 'max(', file_get_contents('kiln.php'))); exit(Oven\\Kiln::clamp(1) - 1300);",
    ],
  ],
};

const LUA: Project = {
  language: "Lua",
  programs: ["lua"],
  file: "kiln.lua",
  script: "probe.lua",
  command: "lua probe.lua",
  files: { "kiln.lua": "local M = {}\nfunction M.clamp(t)\n  return math.min(t, 1300)\nend\nreturn M\n" },
  attempts: [
    ["sound", "a module's function", "clamp", "assert(require('kiln').clamp(2000) == 1300)"],
    ["fails", "a wrong claim", "clamp", "assert(require('kiln').clamp(2000) == 2000)"],
    ["reads", "only loads it", "clamp", "assert(require('kiln').clamp)"],
    [
      "replaces",
      "loads its edited text",
      "clamp",
      "assert(load((io.open('kiln.lua'):read('a'):gsub('min', 'max')))().clamp(1) == 1300)",
    ],
  ],
};

export const SCRIPTED = [PYTHON, JAVASCRIPT, TYPESCRIPT, SHELL, RUBY, PHP, LUA];
