/** Turns a command that runs a whole suite into one that runs a few tests, and stops at the first failure. */
import { basename, join } from "node:path";
import { quote } from "../../text.ts";
import { entryAt } from "../machine/paths.ts";
import { isTestFile, type Language } from "./dialects.ts";

/** Tests are files or folders, or `file::Class::test` in Python, relative to the folder that the command runs in. */
export type Narrow = (tests: string[]) => string;

interface Runner {
  name: string;
  language: Language;
  pattern: RegExp;
  /** Turns off coverage, whose threshold any changed code would miss. */
  uncovered?: string;
  /** None for a runner that is always run whole. */
  narrow?(command: string, tests: string[]): string;
}

const adding = (flags: string) => (command: string, tests: string[]) =>
  [command, flags, ...tests.map(quote)].filter(Boolean).join(" ");
const dotted = (test: string) => test.replace(/\.py(?=::|$)/, "").replace(/\/|::/g, ".");
const local = (tests: string[]) => tests.map((test) => `./${test}`);

const RUNNERS: Runner[] = [
  {
    name: "vitest",
    language: "javascript",
    pattern: /\bvitest\b/,
    uncovered: "--coverage.enabled=false",
    narrow: adding("--bail=1"),
  },
  {
    name: "jest",
    language: "javascript",
    pattern: /\bjest\b/,
    uncovered: "--coverage=false",
    narrow: adding("--bail --runTestsByPath"),
  },
  { name: "mocha", language: "javascript", pattern: /\b_?mocha\b/, narrow: adding("--bail") },
  { name: "deno", language: "javascript", pattern: /\bdeno test\b/, narrow: adding("--fail-fast") },
  {
    name: "bun",
    language: "javascript",
    pattern: /\bbun test\b/,
    narrow: (command, tests) => adding("")(command, local(tests)),
  },
  { name: "node", language: "javascript", pattern: /\b(?:node|tsx)\b.* --test(?: |$)/, narrow: adding("") },
  { name: "ava", language: "javascript", pattern: /\bava\b/, narrow: adding("") },
  {
    name: "tap",
    language: "javascript",
    pattern: /(?<![\w=-])tap(?![\w-])/,
    uncovered: "--disable-coverage --allow-empty-coverage",
    narrow: adding(""),
  },
  { name: "other", language: "javascript", pattern: /\b(?:tape|jasmine)\b/, narrow: adding("") },
  { name: "pytest", language: "python", pattern: /\bpytest\b/, narrow: adding("-x --tb=line") },
  {
    name: "unittest",
    language: "python",
    pattern: /-m unittest\b/,
    narrow: (command, tests) => adding("-f")(command.replace(/(-m unittest).*/, "$1"), tests.map(dotted)),
  },
  {
    name: "go",
    language: "go",
    pattern: /\bgo test\b/,
    narrow: (command, tests) => adding("-failfast")(command, local(tests)),
  },
  { name: "cargo", language: "rust", pattern: /\bcargo (?:test|nextest)\b/ },
];

const WORD = /(?:[^\s"']|"[^"]*"|'[^']*')+/g;
/** Options whose value may be a path, and is no test. */
const TAKES_A_PATH =
  /^(?:-[cprm]|--(?:config|require|import|loader|root|rootDir|rootdir|dir|project|cov|ignore|deselect|exclude|file|import-map))$/;

export function runnerOf(step: string): Runner | undefined {
  return RUNNERS.find(({ pattern }) => pattern.test(step));
}

/** A step is plain if it is one command, to which options can be added. */
export function isPlain(step: string): boolean {
  return !/[;|&<>`$]/.test(step);
}

/** A runner's step that measures no coverage. That can double the time, and checks nothing. */
export function withoutCoverage(step: string): string {
  const runner = runnerOf(step);
  if (!runner || !isPlain(step)) return step;
  const words = step.match(WORD)!;
  const program = words.findIndex((_, i) => runnerOf(words.slice(0, i + 1).join(" ")));
  const wrapper = words.findIndex((word, i) => i < program && /^(?:c8|nyc)$/.test(word));
  if (wrapper >= 0) {
    words.splice(
      wrapper,
      words.findIndex((word) => /^(?:node|tsx)$/.test(word) || runnerOf(word)) - wrapper,
    );
  }
  if (!runner.uncovered) return words.join(" ");
  return [...words.filter((word) => !/^--coverage(?:$|[.=])/.test(word)), runner.uncovered].join(" ");
}

/** Null where the step is no runner that we know, or is more than one plain command. */
export function narrowing(step: string, folder: string): Narrow | null {
  const narrow = runnerOf(step)?.narrow;
  if (!narrow || !isPlain(step)) return null;
  const words = withoutCoverage(step).match(WORD)!;
  const program = words.findIndex((_, i) => runnerOf(words.slice(0, i + 1).join(" ")));
  const kept = words.filter((word, i) =>
    i <= program || TAKES_A_PATH.test(words[i - 1]) || !namesTests(word.replace(/["']/g, ""), folder)
  );
  return (tests) => narrow(kept.join(" "), tests);
}

function namesTests(word: string, folder: string): boolean {
  if (word.startsWith("-")) return false;
  return word.includes("*") || basename(word) === "..." || isTestFile(word) ||
    Boolean(entryAt(join(folder, word))?.isDirectory);
}
