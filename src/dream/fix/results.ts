/** Which tests passed and which failed, from what the common runners print. */

export interface Results {
  /** A name that several tests have is numbered from its second use on. */
  passed: string[];
  failed: string[];
}

const LONGEST_LINE = 1000;
const TIME = String.raw`(?: +\(?[\d.]+ ?[mµ]?s\)?| \[[\d.]+m?s\])?`;

/** Each gives the test's `name`, and has `ok` where it passed. Skipped tests match none. */
const LINES = [
  // TAP, as from node --test.
  /^\s*(?:(?<ok>ok)|not ok) \d+ (?:- )?(?!.* # (?:SKIP|TODO|skip|todo))(?<name>.+?)(?: # time=.*)?$/,
  // Node's own reporter, Jest, Vitest, Mocha, AVA and Bun.
  new RegExp(
    String
      .raw`^\s*(?:(?<ok>[✔✓√]|\(pass\))|[✖✕×✘]|\(fail\)) (?!failing tests:|.* # (?:SKIP|TODO)|.*\(\d+ tests?\b)(?<name>.+?)${TIME}$`,
  ),
  /^(?:(?<ok>PASSED)|FAILED|ERROR) (?<name>\S+?\.py(?:::[^\s[]+(?:\[.*?\])?)?)(?: - .*)?$/,
  /^\s*--- (?:(?<ok>PASS)|FAIL): (?<name>\S+)/,
  // Cargo, unittest and Deno.
  new RegExp(String.raw`^\s*(?:test )?(?<name>\S.*?)(?: \(line \d+\))? \.\.\. (?:(?<ok>ok)|FAILED|FAIL|ERROR)${TIME}$`),
];

/** Mocha numbers its failures, and repeats them after its summary. */
function withMochaFailures(output: string): string {
  const end = /^ {2}\d+ passing.*\n(?: {2}\d+ pending\n)? {2}\d+ failing$/m.exec(output)?.index ?? 0;
  return output.slice(0, end).replace(/^( {2,})\d+\) /gm, "$1✖ ") + output.slice(end);
}

export function readResults(output: string): Results {
  const found = withMochaFailures(output).split(/\r?\n/).filter((line) => line.length <= LONGEST_LINE)
    .map((line) => LINES.map((pattern) => pattern.exec(line)?.groups).find(Boolean))
    .filter((test) => test !== undefined);
  const named = (tests: typeof found) =>
    [...Map.groupBy(tests, ({ name }) => name)].flatMap(([name, alike]) =>
      alike.map((_, at) => at === 0 ? name : `${name} (${at + 1})`)
    );
  return {
    passed: named(found.filter(({ ok }) => ok)),
    failed: [...new Set(found.filter(({ ok }) => !ok).map(({ name }) => name))],
  };
}

/** Those that name their tests only when asked. */
const TALKATIVE: [runner: RegExp, flags: string][] = [
  [/(?<![\w./-])jest(?= |'|$)/, "--verbose"],
  [/(?<![\w./-])vitest(?: run)?(?= |'|$)/, "--reporter=verbose"],
  [/\bgo test\b/, "-v"],
  [/\bcargo test\b(?!.*--no-fail-fast)/, "--no-fail-fast"],
  [/-m unittest\b(?: discover\b)?/, "-v"],
];

/** A test command that names each test. `script` is what `npm test` stands for. */
export function naming(command: string, script = ""): string {
  const flags = TALKATIVE.find(([runner]) => runner.test(script.split("&&").at(-1)!))?.[1];
  const asked = flags && command.endsWith("npm test")
    ? `${command} -- ${flags}`
    : TALKATIVE.reduce((text, [runner, flags]) => text.replace(runner, `$& ${flags}`), command);
  const pytest = "-rpfE --continue-on-collection-errors";
  return `export PYTEST_ADDOPTS="${pytest}"; ${asked.replace(/(\bcargo test\b[^&;|]*?) (?:-q|--quiet)\b/, "$1")}`;
}
