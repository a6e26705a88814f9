/** Reads from a runner's output which tests fail, and makes its command leave them out. */
import { quote } from "../../text.ts";
import { isTestFile } from "./dialects.ts";
import { ownName, type SetAside } from "./left_out.ts";

export interface Sieve {
  /** The tests that fail. Paths in the output are relative to where it ran. */
  tests(output: string): string[];
  /** The files or packages that cannot be collected. */
  files?(output: string): string[];
  /** It prints an error before the name of its test. */
  namesLast?: true;
  without(command: string, tests: string[], files: string[]): string;
}

const all = (pattern: RegExp) => (output: string) => [...output.matchAll(pattern)].map(([, name]) => name);
const words = (...parts: (string | false)[]) => parts.filter(Boolean).join(" ");
const escaped = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
const anyOf = (names: string[]) => `(?:${names.map(escaped).join("|")})`;

/** Runners show ` > ` between a group and its test, and match with that or a space. A hook stands for its group. */
function titles(names: string[]): string {
  const part = (title: string) => /^"(?:before|after) (?:all|each)" hook/.test(title) ? ".*" : escaped(title);
  return `(?:${names.map((name) => name.split(/ [>›] /).map(part).join("(?: > | )")).join("|")})`;
}

const byTitle = (tests: string[]) => tests.length > 0 && `-t ${quote(`^(?! ?${titles(tests)}$)`)}`;

const UNITTEST_WITHOUT = "import unittest as u; run = u.TestCase.__call__; u.TestCase.__call__ = " +
  `lambda t, *a: t.id().split("_FailedTest.")[-1] in NAMES or run(t, *a); u.main(None)`;

/** By the name of the runner. */
export const SIEVES: Record<string, Sieve | undefined> = {
  pytest: {
    tests: all(/^(?:FAILED|ERROR) (\S[^\n:]*::[^\s[]+(?:\[.*?\](?= - |$))?)/gm),
    files: all(/^ERROR ([^\n:]+?)(?: - .*)?$/gm),
    // Through the variable, this also reaches a pytest that `make` or a script starts.
    without(command, tests, files) {
      const options = [...tests.map((test) => `--deselect=${test}`), ...files.map((file) => `--ignore=${file}`)];
      return `PYTEST_ADDOPTS=${quote(options.map(quote).join(" "))} ${command}`;
    },
  },
  unittest: {
    tests: (output) =>
      [...output.matchAll(/^(?:FAIL|ERROR): (\w+) \((?!unittest\.loader)([\w.]+)\)/gm)]
        .map(([, name, place]) => place.endsWith(`.${name}`) ? place : `${place}.${name}`),
    files: all(/^ERROR: (\S+) \(unittest\.loader\._FailedTest/gm),
    without: (command, tests, files) =>
      command.replace(
        "-m unittest",
        () => `-c ${quote(UNITTEST_WITHOUT.replace("NAMES", () => JSON.stringify([...tests, ...files])))}`,
      ),
  },
  go: {
    tests: all(/^--- FAIL: (\S+)/gm),
    files: all(/^FAIL\s+(\S+) \[(?:build|setup) failed\]/gm),
    without(command, tests, files) {
      const others = `$(go list -e ./... | grep -vxF ${files.map((name) => `-e ${quote(name)}`).join(" ")})`;
      return words(
        tests.length > 0 && `GOFLAGS="$GOFLAGS "${quote(`-skip=^${anyOf(tests)}$`)}`,
        files.length > 0 ? command.replace("./...", () => others) : command,
      );
    },
  },
  cargo: {
    // Rustdoc takes no name with a space in it, so its tests go together.
    tests: (output) =>
      all(/^---- (.+) stdout ----$/gm)(output).map((name) => name.includes(" ") ? "the doc tests" : name),
    without(command, tests) {
      const named = tests.filter((test) => !test.includes(" "));
      const [own, ...passed] = command.split(/ --(?: |$)/);
      const skips = named.map((test) => `--skip ${quote(test)}`);
      return words(own, named.length < tests.length && "--tests", "--", ...passed, "--exact", ...skips);
    },
  },
  vitest: {
    tests: all(/^ FAIL +(?:\|.*?\| +)?\S.*? > (.+)$/gm),
    files: all(/^ FAIL +.* \[ (.+) \]$/gm),
    without: (command, tests, files) =>
      words(command, byTitle(tests), ...files.map((file) => `--exclude ${quote(file)}`)),
  },
  jest: {
    tests: all(/^ {2}● (?!Console$|Test suite failed to run$)(.+)$/gm),
    files: all(/^FAIL (?:\S+ )??(\S+)(?: \(.*\))?\n {2}● Test suite failed to run$/gm),
    without: (command, tests, files) =>
      words(
        files.length > 0 && !command.includes("--runTestsByPath")
          ? command.replace(/\bjest\b\S*/, (jest) => `${jest} ${quote(`^(?!(?:.*/)?${anyOf(files)}$)`)}`)
          : command,
        byTitle(tests),
      ),
  },
  mocha: {
    tests: (output) =>
      all(/^ {2}\d+\) (.+?(?:\n {5,}.+?)*?):$/gm)(output.split(/^ +\d+ failing$/m)[1] ?? "")
        .map((path) => path.replace(/\n +/g, " > ")),
    files: (output) =>
      /^ +\d+ passing/m.test(output) ? [] : all(/([\w./-]+\.[cm]?[jt]sx?)\b/g)(output)
        .filter((file) => isTestFile(file) && !/^\/|node_modules/.test(file)).slice(0, 1),
    without: (command, tests, files) =>
      words(
        command,
        tests.length > 0 && `--invert --grep ${quote(`^${titles(tests)}$`)}`,
        ...files.map((file) => `--ignore ${quote(file)}`),
      ),
  },
  node: {
    tests: (output) => failedInNode(output).filter((name) => !isTestFile(name)),
    files: (output) => failedInNode(output).filter(isTestFile),
    without(command, tests, files) {
      // A test runs if its name matches, or a group's above it, or all those joined. Each file has its own process.
      const pattern = `^(?!$|<root>$|(?:.* )?${anyOf(tests)}$)`;
      const exit = `if (${JSON.stringify(files)}.some((file) => process.argv[1]?.endsWith("/" + file))) process.exit()`;
      const script = `data:text/javascript,${exit.replace(/[%#?]/g, encodeURIComponent)}`;
      return command.replace(/ --test(?= |$)/, (test) =>
        words(
          test,
          tests.length > 0 && quote(`--test-name-pattern=${pattern}`),
          files.length > 0 && quote(`--import=${script}`),
        ));
    },
  },
  bun: {
    namesLast: true,
    tests: all(/^\(fail\) (.+?)(?: \[[\d.]+m?s\])?$/gm),
    files: all(/^(\S.*):\n\n# Unhandled error between tests$/gm),
    without: (command, tests, files) =>
      words(command, byTitle(tests), ...files.map((file) => `--path-ignore-patterns ${quote(file)}`)),
  },
  ava: {
    tests: all(/^ {2}✘ \[fail\]: (?:.* › )?(.+?)(?: (?:Rejected promise returned by|Error thrown in) test)?$/gm),
    files: all(/^ {2}Uncaught exception in (.+)$/gm),
    without: (command, tests, files) =>
      words(command, ...files.map((file) => quote(`!${file}`)), ...tests.map((test) => quote(`--match=!${test}`))),
  },
  // A file's own tests are one level in.
  tap: {
    tests: all(/^ {4}not ok \d+ - (.+) # time=/gm),
    without: (command, tests) => words(command, quote(`--grep=/^(?!${anyOf(tests)}$)/`)),
  },
  // Its filter cannot say "all but", so a test that fails takes its file with it.
  deno: {
    tests: (output) => all(/^.+ => \.\/(.+):\d+:\d+$/gm)(output),
    files: all(/^\.\/(.+) \(uncaught error\)$/gm),
    without: (command, tests, files) =>
      command.replace("deno test", (test) => `${test} ${quote(`--ignore=${[...tests, ...files].join()}`)}`),
  },
};

/** From TAP, or from the report that newer versions print. */
function failedInNode(output: string): string[] {
  return [
    ...all(/^ *not ok \d+ - (?!.* # TODO)(.+)$/gm)(output).map((name) => name.replace(/\\([#\\])/g, "$1")),
    ...all(/^ *✖ (.+) \([\d.]+ms\)$/gm)(output),
  ];
}

export const NO_NETWORK =
  /\b(?:ENOTFOUND|EAI_AGAIN|ENETUNREACH|gaierror|NameResolutionError|FailedToOpenSocket)\b|[Nn]etwork is unreachable|failure in name resolution|Name or service not known|nodename nor servname|no such host|dial tcp: lookup |failed to lookup address|Could not resolve host|fetch failed/;

/** The tests that a run's output says fail, and why. */
export function failuresIn(sieve: Sieve, output: string): SetAside[] {
  const tests = [...new Set(sieve.tests(output))];
  const ends = tests.map(ownName);
  const offline = new Set<string>();
  // An error belongs to the test that was named last, other than in quoted code.
  const lines = output.split("\n").filter((line) => !/^[\s>]*\d+ ?\|/.test(line));
  let current = "";
  for (const line of sieve.namesLast ? lines.reverse() : lines) {
    current = ends.filter((end) => line.includes(end)).sort((a, b) => b.length - a.length)[0] ?? current;
    if (NO_NETWORK.test(line)) offline.add(current);
  }
  return [
    ...tests.map((name, at): SetAside => ({ name, why: offline.has(ends[at]) ? "network" : "red" })),
    ...[...new Set(sieve.files?.(output))].map((name): SetAside => ({ name, why: "uncollectable" })),
  ];
}

export function without(sieve: Sieve, command: string, setAside: SetAside[]): string {
  if (setAside.length === 0) return command;
  const names = (areFiles: boolean) =>
    setAside.filter(({ why }) => (why === "uncollectable") === areFiles).map(({ name }) => name);
  return sieve.without(command, names(false), names(true));
}
