/** What differs between the languages that `mutate` can change. */
import { grammarOf, type Node } from "../../symbols/mod.ts";
import { around, firstIn, type Splice, statementsOf } from "../evidence/wires/wire.ts";

export type Language = "python" | "javascript" | "go" | "rust";

export interface Dialect {
  /** Ends the test process. An exception would not do, since a test that expects one would take it for a pass. */
  abort: string;
  /** What stands in for a dropped statement. */
  nothing: string;
  negate(condition: string): string;
  /** Edits that run a statement first in a block, a lone statement or a function's lone expression. */
  enter(body: Node, statement: string, source: string): Splice[];
}

const negate = (condition: string) => `!(${condition})`;

export const DIALECTS: Record<Language, Dialect> = {
  python: {
    abort: `__import__("os")._exit(70)`,
    nothing: "pass",
    negate: (condition) => `not (${condition})`,
    enter: enterPython,
  },
  javascript: {
    // `Object()` gives `any`, so this passes a type check in a project with no types for Node.
    abort: `Object(globalThis).process.kill(Object(globalThis).process.pid, "SIGKILL")`,
    nothing: "void 0",
    negate,
    enter(body, statement) {
      if (body.type === "statement_block") {
        return firstIn(body, `${statementsOf(body).some(isProse) ? ";" : ""}${statement};`, isProse);
      }
      return body.type.endsWith("_statement")
        ? around(body, `{ ${statement}; `, " }")
        : around(body, `(${statement}, `, ")");
    },
  },
  go: {
    // Nothing can recover from another goroutine's panic.
    abort: `func() { go func() { panic("mutant") }(); select {} }()`,
    nothing: "",
    negate,
    enter: (body, statement) => firstIn(body, `${statement};`),
  },
  rust: {
    // The `if` keeps the rest from being unreachable, which a crate may deny.
    abort: "if true { ::std::process::abort() }",
    nothing: "()",
    negate,
    enter: (body, statement) => firstIn(body, `${statement};`, ({ type }) => type === "inner_attribute_item"),
  },
};

function enterPython(body: Node, statement: string, source: string): Splice[] {
  if (body.type !== "block") return around(body, `(${statement}, `, ")[1]");
  const [first] = statementsOf(body);
  if (!first) return [];
  if (isProse(first)) return [{ at: first.endIndex, text: `; ${statement}` }];
  const before = source.slice(source.lastIndexOf("\n", first.startIndex) + 1, first.startIndex);
  const lineEnd = source[first.startIndex - before.length - 2] === "\r" ? "\r\n" : "\n";
  return [{ at: first.startIndex, text: statement + (before.trim() ? "; " : lineEnd + before) }];
}

/** A docstring or a directive, which has to stay first. */
export function isProse({ type, firstChild }: Node): boolean {
  return type === "expression_statement" && /string$/.test(firstChild?.type ?? "");
}

const BY_GRAMMAR: Record<string, Language> = {
  python: "python",
  javascript: "javascript",
  typescript: "javascript",
  tsx: "javascript",
  go: "go",
  rust: "rust",
};

export function languageOf(file: string): Language | null {
  return BY_GRAMMAR[grammarOf(file) ?? ""] ?? null;
}

const TEST_FOLDER = /(?:^|\/)(?:tests?|specs?|__tests__)\//;
const TEST_NAME = /(?:^|\/)(?:test[_-][^/]*|tests?\.\w+|[^/]*[._-](?:test|spec)\.\w+)$/;
/** Code that nobody expects the tests to check. */
const ASIDE_FOLDER =
  /(?:^|\/)(?:node_modules|vendor|third_party|testdata|fixtures|__mocks__|examples?|docs?|bench(?:es|marks?)?|dist)\//;
const ASIDE_NAME = /(?:^|\/)(?:conftest\.py|setup\.py|build\.rs)$|\.(?:d\.[cm]?ts|pyi|(?:min|config)\.\w+|pb\.go)$/;

export function isTestFile(file: string): boolean {
  return languageOf(file) !== null && (TEST_FOLDER.test(file) || TEST_NAME.test(file));
}

/** Whether a file is the project's own code, in a language that can be mutated. */
export function isMutable(file: string): boolean {
  return languageOf(file) !== null && !isTestFile(file) && !ASIDE_FOLDER.test(file) && !ASIDE_NAME.test(file);
}

/** Makes edits that do not overlap. */
export function edited(source: string, edits: Splice[]): string {
  let result = "";
  let done = 0;
  for (const { at, end = at, text } of edits.toSorted((a, b) => a.at - b.at)) {
    result += source.slice(done, at) + text;
    done = end;
  }
  return result + source.slice(done);
}
