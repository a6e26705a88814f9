/** The tests that have no say in a dream: those that we set aside, and those that their runner skips. */
import { shorten } from "../../format/claim.ts";

export interface SetAside {
  /** A test as its runner names it; where it could not be collected, its file or Go package. */
  name: string;
  why: "red" | "uncollectable" | "network";
}

/** A test's name, without its file and the groups around it. */
export function ownName(name: string): string {
  return name.split(/::| [>›] |(?<=^[\w.]+)\.(?=\w+$)/).at(-1)!;
}

const REASONS = { red: "failing with no change", uncollectable: "failing to load", network: "needing the network" };

/** A sentence that names them. */
export function describeSetAside(setAside: SetAside[]): string {
  const groups = [...Map.groupBy(setAside, ({ why }) => why)]
    .map(([why, tests]) => `for ${REASONS[why]}: ${tests.map(({ name }) => shorten(name, 120)).join(", ")}`);
  return `Set aside ${groups.join("; ")}.`;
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

/** How many tests a run's output says were skipped, less those that it counts only because we set them aside. */
export function countSkipped(output: string, setAside: SetAside[] = []): number {
  const summaries = SUMMARIES.flatMap((pattern) => output.match(pattern) ?? []).join("\n");
  const counts = [...summaries.matchAll(COUNT), ...output.matchAll(COUNT_LAST)].map(([, one, other]) =>
    +(one ?? other)
  );
  const total = counts.reduce((sum, count) => sum + count, 0);
  const ours = /\d deselected|^ *Tests:? |^[#ℹ] skipped/m.test(output)
    ? setAside.filter(({ why }) => why !== "uncollectable")
    : [];
  return total > 0 ? Math.max(0, total - ours.length) : output.match(ONE)?.length ?? 0;
}
