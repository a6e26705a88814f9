import type { Node } from "web-tree-sitter";
import {
  bundled,
  callable,
  container,
  type Entry,
  field,
  type Grammar,
  group,
  isUpperCase,
  leaf,
  type Scope,
} from "../grammar.ts";
import { dottedImports, firstFound, importedNames, type Modules } from "../imports.ts";
import {
  around,
  atTop,
  type Dialect,
  isProse,
  type Signal,
  type Splice,
  statementsOf,
  type Trace,
  TRACE_MARK,
  type Wire,
} from "../splice.ts";
import { drop, quoted, replace, type Syntax, tidyNumber, unwrap } from "../syntax.ts";

function read(node: Node, scope: Scope): Entry[] {
  switch (node.type) {
    case "function_definition":
      return callable(node);
    case "class_definition":
      return container("class", node);
    case "decorated_definition": {
      const definition = field(node, "definition");
      return definition ? read(definition, scope) : [];
    }
    case "expression_statement":
      return assigned(node.firstChild, scope);
    case "type_alias_statement":
      return leaf("type", field(node, "left")?.descendantsOfType("identifier")[0] ?? null);
    case "if_statement":
    case "try_statement":
    case "with_statement":
    case "for_statement":
    case "while_statement":
    case "match_statement":
    case "case_clause":
      return blocksOf(node);
    default:
      return [];
  }
}

function blocksOf(node: Node): Entry[] {
  return node.namedChildren.flatMap((each) => {
    if (each.type === "block") return group(each);
    return each.type.endsWith("_clause") ? blocksOf(each) : [];
  });
}

function assigned(node: Node | null, scope: Scope): Entry[] {
  const targets: Node[] = [];
  let value = node;
  for (; value?.type === "assignment"; value = field(value, "right")) targets.push(field(value, "left")!);
  while (value?.type === "parenthesized_expression") value = value.namedChildren.find((each) => !each.isExtra) ?? null;
  if (!value) return [];
  const body = value.type === "lambda" ? field(value, "body") : null;
  if (body) return targets.flatMap((name) => name.type === "identifier" ? leaf("function", name, { body }) : []);
  if (scope.inType) return [];
  return targets.flatMap(namesIn).flatMap((name) => isUpperCase(name.text) ? leaf("constant", name) : []);
}

function namesIn(target: Node): Node[] {
  if (target.type === "identifier") return [target];
  return target.type.includes("pattern") ? target.namedChildren.flatMap(namesIn) : [];
}

/** A string on its own does nothing, wherever it stands. */
function isDocstring({ type, children }: Syntax): boolean {
  return type === "expression_statement" && children.length === 1 && children[0].type === "string" &&
    !!children[0].text;
}

function tidyString(node: Syntax): void {
  const prefix = node.children[0]?.text.replace(/['"u]/gi, "").toLowerCase();
  if (prefix === undefined) return;
  const inner = node.children.slice(1, -1);
  const spell = (text: string) => prefix.includes("r") ? `r"${text}"` : quoted(text);
  if (inner.every((each) => each.type === "string_content")) {
    return replace(node, (prefix.includes("b") ? "b" : "") + spell(inner.map((each) => each.text).join("")));
  }
  for (const each of inner) if (each.type === "string_content") each.text = spell(each.text);
  node.children[0].text = prefix;
  node.children.pop();
}

/** Formatters join `"a" "b"` when it fits on a line. */
function joinStrings(node: Syntax): void {
  if (!node.children.every((each) => each.text.startsWith('"'))) return;
  node.type = "string";
  replace(node, `"${node.children.map((each) => each.text.slice(1, -1)).join("")}"`);
}

function dropTupleParentheses(node: Syntax): void {
  if (node.children.length > 2) unwrap(node);
}

function dropListParentheses(node: Syntax): void {
  drop(node, "(", ")");
}

/** Goes straight to `posix`, since tests mock `open` and `os`. It fires once for each place that the code came from. */
function signalOf({ head, tail, name }: Signal): string {
  const frame = `__import__("sys")._getframe()`;
  const write = `(lambda p, f: (lambda d: (p.write(d, ("%s\\n%s\\n" % (f.f_code.co_filename, ` +
    `f.f_globals.get("__file__", "<string>"))).encode("utf-8", "replace")), p.close(d), ` +
    `f.f_globals.update(${name}=f.f_code.co_filename)))` +
    `(p.open("".join((${head}, ${tail})), p.O_WRONLY | p.O_CREAT | p.O_APPEND)))(__import__("posix"), ${frame})`;
  return `(${frame}.f_globals.get("${name}") == ${frame}.f_code.co_filename or ${write})`;
}

const wire: Wire = {
  enter(body, signal, definition) {
    const text = signalOf(signal);
    if (body.type !== "block") return around(body, `(${text}, `, ")[1]");
    const [first] = statementsOf(body);
    if (!first) return [];
    if (isProse(first)) return [{ at: first.endIndex, text: `; ${text}` }];
    // Only a compound statement cannot follow a semicolon.
    const compound = /^(?:if|for|while|try|with|match)_statement$|_definition$/.test(first.type);
    const indent = definition.text.slice(0, first.startIndex - definition.startIndex).match(/[ \t]*$/)![0];
    return [{ at: first.startIndex, text: text + (compound ? `\n${indent}` : "; ") }];
  },
};

/** Past 40 tests of one block it logs only their files. Tests mock `open`, so it uses `posix`. */
const tracer = ({ log, file }: Trace) => `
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
    posix.write(log, ("${TRACE_MARK} ${file} %d %s\\n" % (block, name)).encode("utf-8", "replace"))
    posix.close(log)
hit(0)
`;

const dialect: Dialect = {
  abort: `__import__("os")._exit(70)`,
  nothing: "pass",
  not: "not ",
  enter,
  trace: (block) => `_shadow["hit"](${block})`,
  support(root, source, trace) {
    const text = `_shadow = {}; __import__("builtins").exec(${JSON.stringify(tracer(trace))}, _shadow)`;
    const statements = statementsOf(root);
    const last = statements.findLast((node, i) => node.type === "future_import_statement" || (!i && isProse(node)));
    return [last ? { at: last.endIndex, text: `; ${text}` } : atTop(source, `${text}\n`)];
  },
};

function enter(body: Node, statement: string, source: string): Splice[] {
  if (body.type !== "block") return around(body, `(${statement}, `, ")[1]");
  const [first] = statementsOf(body);
  if (!first) return [];
  if (isProse(first)) return [{ at: first.endIndex, text: `; ${statement}` }];
  const before = source.slice(source.lastIndexOf("\n", first.startIndex) + 1, first.startIndex);
  const lineEnd = source[first.startIndex - before.length - 2] === "\r" ? "\r\n" : "\n";
  return [{ at: first.startIndex, text: statement + (before.trim() ? "; " : lineEnd + before) }];
}

const FROM_IMPORT = /^[ \t]*from[ \t]+([.\w\p{L}]+)[ \t]+import[ \t]+(\([^)]*\)|.*)/gmu;

function imports(text: string, modules: Modules): string[] {
  const named = [...text.matchAll(FROM_IMPORT)].flatMap(([, module, list]) => {
    const [, dots, rest] = /^(\.*)(.*)/.exec(module.replace(/(?<=[^.])\./g, "/"))!;
    const find = (path: string) => dots ? modules.beside("../".repeat(dots.length - 1) + path) : modules.endingIn(path);
    // What is imported from a package may be a module of its own.
    return importedNames(list).flatMap((name) => firstFound([rest ? `${rest}/${name}` : name, rest], find));
  });
  return [...named, ...dottedImports(text, "import", modules)];
}

export const grammar: Grammar = {
  wasm: bundled("python"),
  read,
  wire,
  dialect,
  imports,
  layout: { blocks: "indent", comment: /#.*/, strings: ['"""', "'''"] },
  templates: ["string", "concatenated_string"],
  isInert: isDocstring,
  tidy: {
    string: tidyString,
    concatenated_string: joinStrings,
    integer: tidyNumber,
    float: tidyNumber,
    tuple: dropTupleParentheses,
    tuple_pattern: dropTupleParentheses,
    import_from_statement: dropListParentheses,
    future_import_statement: dropListParentheses,
    with_clause: dropListParentheses,
    block: (node) => node.children = node.children.filter((each) => !isDocstring(each)),
    class_definition(node) {
      node.children = node.children.filter((each) => each.type !== "argument_list" || each.children.length > 2);
    },
  },
};
