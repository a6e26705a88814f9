/** Rewrites a file so that each traced block, when it runs, logs its number and the test that is running. */
import { type Node, withTree } from "../../symbols/mod.ts";
import { atTop, type Splice, statementsOf } from "../evidence/wires/wire.ts";
import { DIALECTS, edited, isProse, type Language, languageOf } from "./dialects.ts";
import { tracedBlocks } from "./mutants.ts";
import { functionsAmong } from "./source.ts";

/** Stands for the file itself among the offsets of its blocks. It "runs" when the file is loaded. */
const LOADED = -1;

const MARK = "shadow-trace";

interface Trace {
  /** The log's path, quoted. */
  log: string;
  /** The file's number, which is also in the names that we add to it. */
  file: number;
  blocks: number;
}

interface Tracer {
  call(block: number, trace: Trace): string;
  support(root: Node, source: string, trace: Trace): Splice[];
}

/** Python's tracer. Past 40 tests of one block it logs only their files. Tests mock `open`, so it uses `posix`. */
const pythonHelper = ({ log, file }: Trace) => `
import os, posix, sys
seen, variable, case = {}, os.environ.get, getattr(sys.modules.get("unittest"), "TestCase", None)
if case and "pytest" not in sys.modules and not hasattr(sys, "_shadow_test"):
    def run(self, *args, plain=case.run, **named):
        path = getattr(sys.modules.get(type(self).__module__), "__file__", "")
        sys._shadow_test = "%s::%s::%s" % (path, type(self).__name__, self._testMethodName)
        return plain(self, *args, **named)
    case.run, sys._shadow_test = run, ""
def hit(block):
    test = variable("PYTEST_CURRENT_TEST") or getattr(sys, "_shadow_test", "")
    tests = seen.setdefault(block, {})
    if test in tests: return
    name = tests[test] = test.split("[" if len(tests) < 40 else "::")[0].split(" (")[0]
    if name != test and name in tests: return
    tests[name] = name
    log = posix.open(${log}, posix.O_WRONLY | posix.O_APPEND)
    posix.write(log, ("${MARK} ${file} %d %s\\n" % (block, name)).encode("utf-8", "replace"))
    posix.close(log)
hit(0)
`;

const python: Tracer = {
  call: (block) => `_shadow["hit"](${block})`,
  support(root, source, trace) {
    const text = `_shadow = {}; __import__("builtins").exec(${JSON.stringify(pythonHelper(trace))}, _shadow)`;
    const statements = statementsOf(root);
    const last = statements.findLast((node, i) => node.type === "future_import_statement" || (!i && isProse(node)));
    return [last ? { at: last.endIndex, text: `; ${text}` } : atTop(source, `${text}\n`)];
  },
};

/** Where no file can be written (Deno with no permissions, a browser), the line is printed instead. */
const javascript: Tracer = {
  call: (block, { file }) => `shadow_${file}(${block})`,
  support: (root, source, { log, file }) => [
    root.firstChild?.type === "hash_bang_line"
      ? { at: root.firstChild.endIndex, text: "\n// @ts-nocheck" }
      : atTop(source, "// @ts-nocheck\n"),
    {
      at: source.length,
      text: `
;shadow_${file}(0);
function shadow_${file}(block) {
  var g = globalThis, p = g.process, test = g.__vitest_worker__ ? g.__vitest_worker__.filepath : "";
  if (shadow_${file}[block] === test) return;
  shadow_${file}[block] = test;
  try {
    test = test || (g.Deno ? g.Deno.mainModule : g.expect && g.expect.getState ? g.expect.getState().testPath : p.argv[1]);
  } catch (_) {}
  var line = "${MARK} ${file} " + block + " " + (test || "") + "\\n";
  try {
    if (g.Deno) g.Deno.stderr.writeSync(new g.TextEncoder().encode(line));
    else (p.getBuiltinModule ? p.getBuiltinModule("fs") : p.mainModule.require("fs")).appendFileSync(${log}, line);
  } catch (_) {
    p && p._rawDebug ? p._rawDebug(line) : g.console.error(line);
  }
}
`,
    },
  ],
};

/** Go runs each package's tests in a process of their own, in the package's folder. */
const go: Tracer = {
  call: (block, { file }) => `shadow${file}(${block}, "${block}")`,
  support: (root, source, { log, file, blocks }) => [{
    at: root.children.find(({ type }) => type === "package_clause")?.endIndex ?? 0,
    text: `; import (shadowOs "os"; shadowSync "sync")`,
  }, {
    at: source.length,
    text: `
var shadowOnce${file} [${blocks + 1}]shadowSync.Once
var shadowFolder${file}, _ = shadowOs.Getwd()
func shadow${file}(block int, name string) {
  shadowOnce${file}[block].Do(func() {
    if log, _ := shadowOs.OpenFile(${log}, shadowOs.O_WRONLY|shadowOs.O_APPEND, 0); log != nil {
      log.WriteString("${MARK} ${file} " + name + " " + shadowFolder${file} + "\\n")
      log.Close()
    }
  })
}
`,
  }],
};

/** Building takes longer than Cargo's tests do, so there is no gain in knowing which of them ran. */
const rust: Tracer = {
  call: (block, { log, file }) =>
    `{ extern crate std as shadow; static ONCE: shadow::sync::Once = shadow::sync::Once::new(); ` +
    `ONCE.call_once(|| { let _ = shadow::fs::OpenOptions::new().append(true).open(${log})` +
    `.and_then(|mut log| shadow::io::Write::write_all(&mut log, b"${MARK} ${file} ${block} \\n")).is_ok(); }); }`,
  support: () => [],
};

const TRACERS: Record<Language, Tracer> = { python, javascript, go, rust };

/** The traced text, and the offsets of its blocks by their numbers. Null for a file with no function. */
export function traced(file: string, source: string, number: number, logPath: string) {
  const language = languageOf(file)!;
  const tracer = TRACERS[language];
  return withTree(file, source, (root, definitions): { text: string; offsets: number[] } | null => {
    const blocks = functionsAmong(definitions, source).flatMap(({ body }) => tracedBlocks(body!));
    if (blocks.length === 0) return null;
    const trace = { log: JSON.stringify(logPath), file: number, blocks: blocks.length };
    const calls = blocks.flatMap((block, i) => DIALECTS[language].enter(block, tracer.call(i + 1, trace), source));
    return {
      text: edited(source, [...calls, ...tracer.support(root, source, trace)]),
      offsets: [LOADED, ...blocks.map(({ startIndex }) => startIndex)],
    };
  });
}

/** What a log says, and the rest of it, which is the tests' own output. */
export function readLog(log: string): { hits: { file: number; block: number; test: string }[]; output: string } {
  const line = new RegExp(`${MARK} (\\d+) (\\d+) (.*)\\n+`, "g");
  const hits = [...log.matchAll(line)].map(([, file, block, test]) => ({ file: +file, block: +block, test }));
  return { hits, output: log.replace(line, "") };
}
