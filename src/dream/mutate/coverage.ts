/** One traced run of the whole suite. It shows that the tests are green and load this code, and which of them run what. */
import { isAbsolute, join, relative } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { Finished } from "../machine/process.ts";
import { isMutable, languageOf } from "./dialects.ts";
import { countSkipped, type SetAside } from "./left_out.ts";
import type { Changes, WorkingCopy } from "./working_copy.ts";
import { flaky, neverLoaded, red, redWhenTraced, tooSlow } from "./refusals.ts";
import { quote } from "./runners.ts";
import type { Suite } from "./suite.ts";
import { readLog, traced } from "./tracers.ts";
import { pathOfUri } from "../../uris.ts";

/** Plain data, so that it can be cached. */
export interface TestCoverage {
  durationMs: number;
  /** The tests passed while traced, so what they did not run then, they never run. */
  complete: boolean;
  /** From the shadow's root. The empty name is a test that could not be told. */
  tests: string[];
  /** By file and by the offset of a block that ran, the numbers of the tests that ran it. */
  reach: Record<string, Record<number, number[]>>;
  /** Tests that fail with no change, and that every command leaves out. */
  setAside: SetAside[];
  /** How many other tests the runner skipped. */
  skipped: number;
}

/** A suite that takes less than this share of the time is run once more, to see that it is steady. */
const CHEAP = 1 / 15;

export async function measureCoverage(copy: WorkingCopy, suite: Suite, deadline: number): Promise<TestCoverage> {
  const log = join(copy.logs, "trace");
  const files: { file: string; offsets: number[] }[] = [];
  const changes: Changes = new Map();
  for (const file of copy.files) {
    if (!isMutable(file) || languageOf(file) !== suite.language) continue;
    const text = copy.read(file);
    const result = text && await traced(file, text, files.length, log);
    if (!result) continue;
    files.push({ file, offsets: result.offsets });
    changes.set(file, result.text);
  }
  Deno.writeTextFileSync(log, "");
  // The output goes to the log too, since code that cannot write files prints its trace instead.
  // Go names the tests that it skips only when asked.
  const logging = `exec >>${quote(log)} 2>&1; GOFLAGS="$GOFLAGS -v"`;
  const run = await copy.run(`${logging}; ${suite.command}`, changes, deadline - Date.now());
  if (run.timedOut) throw tooSlow(suite.command, run.durationMs);
  const { hits, output } = readLog(stripVTControlCharacters(Deno.readTextFileSync(log)));
  const durationMs = await checkSteady(copy, suite, { ...run, output }, deadline);
  if (!hits.some(({ block }) => block > 0)) {
    throw neverLoaded(suite.command);
  }

  const tests = new Map<string, number>();
  const reach: TestCoverage["reach"] = {};
  const nameOf = testNamer(copy, suite);
  for (const { file, block, test } of hits) {
    const offset = files[file]?.offsets[block];
    const name = nameOf(test);
    if (offset === undefined) continue;
    if (!tests.has(name)) tests.set(name, tests.size);
    const numbers = (reach[files[file].file] ??= {})[offset] ??= [];
    if (!numbers.includes(tests.get(name)!)) numbers.push(tests.get(name)!);
  }
  const leftOut = { setAside: [], skipped: countSkipped(output) };
  return { durationMs, complete: run.exitCode === 0, tests: [...tests.keys()], reach, ...leftOut };
}

/** Gives the time that the suite takes. A test may fail only because it is traced, so a failure is looked at twice. */
async function checkSteady(copy: WorkingCopy, suite: Suite, traced: Finished, deadline: number): Promise<number> {
  const again = () => copy.run(suite.command, new Map(), deadline - Date.now());
  if (traced.exitCode === 0 && traced.durationMs > (deadline - Date.now()) * CHEAP) return traced.durationMs;
  const plain = await again();
  if (plain.timedOut) {
    throw traced.exitCode === 0 ? tooSlow(suite.command, plain.durationMs) : redWhenTraced(copy, suite.command, traced);
  }
  if (plain.exitCode !== 0) throw (traced.exitCode === 0 ? flaky : red)(copy, suite.command, plain);
  if (traced.exitCode !== 0) {
    const third = await again();
    if (third.exitCode !== 0) {
      throw third.timedOut ? tooSlow(suite.command, plain.durationMs) : flaky(copy, suite.command, third);
    }
  }
  return plain.durationMs;
}

/** Turns what a tracer calls a test into a tracked path, with Python's `::Class::test` after it. */
function testNamer({ site, files }: WorkingCopy, { folder, language }: Suite): (test: string) => string {
  const tracked = new Set(files);
  return (test) => {
    const [place, ...inner] = (pathOfUri(test) ?? test).split("::");
    const path = isAbsolute(place) ? relative(site.path, place) || "." : join(folder, place);
    const isKnown = language === "go" ? isAbsolute(place) && !path.startsWith("..") : tracked.has(path);
    return isKnown ? [path, ...inner].join("::") : "";
  };
}
