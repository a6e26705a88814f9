/** One traced run of the whole suite. It shows that the tests are green and load this code, and which of them run what. */
import { isAbsolute, join, relative } from "node:path";
import { takeBaseline, traceLogOf } from "./baseline.ts";
import { isMutable, languageOf } from "./dialects.ts";
import { countSkipped, type SetAside } from "./left_out.ts";
import type { Changes, WorkingCopy } from "./working_copy.ts";
import { isMinified } from "./purpose.ts";
import type { Suite } from "./suite.ts";
import { traced } from "./tracers.ts";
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
  /** As in an `Adjustment`. */
  bare?: boolean;
  /** How many other tests the runner skipped. */
  skipped: number;
}

export async function measureCoverage(
  copy: WorkingCopy,
  suite: Suite,
  deadline: number,
  isHurried = false,
): Promise<TestCoverage> {
  const log = traceLogOf(copy);
  const files: { file: string; offsets: number[] }[] = [];
  const changes: Changes = new Map();
  for (const file of copy.files) {
    if (!isMutable(file) || languageOf(file) !== suite.language) continue;
    const text = copy.read(file);
    const result = text && !isMinified(text) && await traced(file, text, files.length, log);
    if (!result) continue;
    files.push({ file, offsets: result.offsets });
    changes.set(file, result.text);
  }
  const { hits, output, durationMs, complete, adjustment } = await takeBaseline(
    copy,
    suite,
    changes,
    deadline,
    isHurried,
  );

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
  const skipped = countSkipped(output, adjustment.setAside);
  return { durationMs, complete, tests: [...tests.keys()], reach, ...adjustment, skipped };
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
