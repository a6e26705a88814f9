/** The tests that have no say in a dream: those that we set aside, and those that their runner skips. */

export interface SetAside {
  /** A test as its runner names it; where it could not be collected, its file or Go package. */
  name: string;
  why: "red" | "uncollectable" | "network";
}

/** Each runner's summary. Some print one for each program that they run. */
const SUMMARIES = [
  // pytest, Vitest, Jest, Cargo and Deno.
  /^(?:=+ )?\d+ \w+(?:, \d+ \w+)* in [\d.]+s.*|^ *Tests:? +\d+ .*|^test result: .*|^(?:ok|FAILED) \| .*/gm,
  // Mocha, AVA and Bun.
  /^ +\d+ (?:pending|(?:tests? )?(?:skip|skipped|todo))$/gm,
];
const COUNT = /(\d+) (?:tests? )?(?:skipped|skip|xfailed|deselected|pending|todo|ignored)\b/g;
/** node:test and unittest put the number last. */
const COUNT_LAST = /^[#ℹ] (?:skipped|skip|todo) +(\d+)$|^(?:OK|FAILED) \(.*\bskipped=(\d+)/gm;
/** Go and tape only mark each. */
const ONE = /^\s*--- SKIP: |^ok \d+ .*# SKIP\b/gm;

/** How many tests a run's output says were skipped. */
export function countSkipped(output: string): number {
  const summaries = SUMMARIES.flatMap((pattern) => output.match(pattern) ?? []).join("\n");
  const counts = [...summaries.matchAll(COUNT), ...output.matchAll(COUNT_LAST)].map(([, one, other]) =>
    +(one ?? other)
  );
  return counts.reduce((sum, count) => sum + count, 0) || (output.match(ONE)?.length ?? 0);
}
