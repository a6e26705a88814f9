/** Turns a command that runs a whole suite into one that runs a few tests, and stops at the first failure. */
import { basename, join } from "node:path";
import { entryAt } from "../machine/paths.ts";
import { isTestFile, type Language } from "./dialects.ts";

/** Tests are files or folders, or `file::Class::test` in Python, relative to the folder that the command runs in. */
export type Narrow = (tests: string[]) => string;

interface Runner {
  language: Language;
  pattern: RegExp;
  /** None for a runner that is always run whole. */
  narrow?(command: string, tests: string[]): string;
}

const adding = (flags: string) => (command: string, tests: string[]) =>
  [command, flags, ...tests.map(quote)].filter(Boolean).join(" ");
const dotted = (test: string) => test.replace(/\.py(?=::|$)/, "").replace(/\/|::/g, ".");
const local = (tests: string[]) => tests.map((test) => `./${test}`);

const RUNNERS: Runner[] = [
  {
    language: "javascript",
    pattern: /\bvitest\b/,
    narrow: (command, tests) =>
      adding("--bail=1 --coverage.enabled=false")(command.replace(/ --coverage\S*/g, ""), tests),
  },
  { language: "javascript", pattern: /\bjest\b/, narrow: adding("--bail --coverage=false --runTestsByPath") },
  { language: "javascript", pattern: /\bmocha\b/, narrow: adding("--bail") },
  { language: "javascript", pattern: /\bdeno test\b/, narrow: adding("--fail-fast") },
  { language: "javascript", pattern: /\bbun test\b/, narrow: (command, tests) => adding("")(command, local(tests)) },
  { language: "javascript", pattern: /\b(?:node|tsx)\b.* --test(?: |$)|\b(?:ava|tap|jasmine)\b/, narrow: adding("") },
  { language: "python", pattern: /\bpytest\b/, narrow: adding("-x --tb=line") },
  {
    language: "python",
    pattern: /-m unittest\b/,
    narrow: (command, tests) => adding("-f")(command.replace(/(-m unittest).*/, "$1"), tests.map(dotted)),
  },
  { language: "go", pattern: /\bgo test\b/, narrow: (command, tests) => adding("-failfast")(command, local(tests)) },
  { language: "rust", pattern: /\bcargo (?:test|nextest)\b/ },
];

const WORD = /(?:[^\s"']|"[^"]*"|'[^']*')+/g;
/** Options whose value may be a path, and is no test. */
const TAKES_A_PATH =
  /^(?:-[cprm]|--(?:config|require|import|loader|root|rootDir|rootdir|dir|project|cov|ignore|deselect|exclude|file|import-map))$/;

export function runnerOf(step: string): Runner | undefined {
  return RUNNERS.find(({ pattern }) => pattern.test(step));
}

/** Null where the step is no runner that we know, or is more than one plain command. */
export function narrowing(step: string, folder: string): Narrow | null {
  const narrow = runnerOf(step)?.narrow;
  if (!narrow || /[;|&<>`$]/.test(step)) return null;
  // A coverage threshold would fail any part of a suite.
  const words = step.replace(/^(?:c8|nyc)(?: -\S+)* /, "").match(WORD)!;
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

/** As one word for `sh`. */
export function quote(word: string): string {
  return /^[\w./:=@+-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
