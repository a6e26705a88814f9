/** Looks up in a suite's coverage which code ran, and which tests are nearest to it. */
import { basename, dirname, relative } from "node:path";
import { isTestFile, languageOf } from "./dialects.ts";
import type { WorkingCopy } from "./working_copy.ts";
import type { Mutant } from "./mutants.ts";
import type { Caveat } from "./notes.ts";
import { CONDITIONAL_TEST, silentTestsIn, SKIPPABLE_TEST, usesSymbol } from "./silent_tests.ts";
import type { Suite } from "./suite.ts";
import type { TestCoverage } from "./coverage.ts";
import { OUTSIDE } from "./undo.ts";

const NEAREST_FILES = 2;
/** Past this many single tests, their files are named instead. */
const MOST_NAMED_TESTS = 60;
/** A receipt lists no more, or a change to any test would put its note in doubt. */
const MOST_RECEIPT_FILES = 10;

const fileOf = (test: string) => test.split("::")[0];

export class Reach {
  /** How many test files, or Go packages, ran any code. */
  readonly total: number;
  /** Why some tests had no say, if any had none. */
  readonly caveat?: Caveat;
  readonly #testFiles: string[];
  readonly #silentTests: string[];

  constructor(private readonly copy: WorkingCopy, private readonly suite: Suite, readonly coverage: TestCoverage) {
    this.total = new Set(coverage.tests.map(fileOf)).size;
    this.#testFiles = copy.files.filter((file) => isTestFile(file) && languageOf(file) === suite.language);
    const withTests = suite.language === "rust" ? copy.files.filter((file) => file.endsWith(".rs")) : this.#testFiles;
    const hasAllFlags = /--all-features|-tags\b/.test(suite.command);
    if (coverage.setAside.length > 0 || coverage.bare) this.caveat = "some were set aside";
    else if (coverage.skipped > 0) this.caveat = "some were skipped";
    else if (!hasAllFlags && withTests.some((file) => CONDITIONAL_TEST.test(copy.read(file) ?? ""))) {
      this.caveat = "some are built only with other flags";
    }
    const marks = [...coverage.skipped > 0 ? [SKIPPABLE_TEST] : [], ...hasAllFlags ? [] : [CONDITIONAL_TEST]];
    this.#silentTests = (this.caveat ? withTests : [])
      .flatMap((file) => silentTestsIn(file, copy.read(file) ?? "", marks, coverage.setAside));
  }

  /** Whether a test that had no say uses a function, and so may well be the one that checks it. */
  hasSilentTest(symbol: string): boolean {
    return this.#silentTests.some((test) => usesSymbol(test, symbol));
  }

  ran(file: string, block: number): boolean {
    return this.coverage.reach[file]?.[block] !== undefined;
  }

  /** Whether the trace can be believed when it says that code in this file never runs. */
  sees(file: string): boolean {
    if (!this.coverage.complete) return false;
    if (this.coverage.reach[file]) return true;
    // Tests that name a file and never load it run under another command, or load another copy. And a folder of
    // which nothing runs is more likely scripts than untested code.
    return this.#mentioning(stemOf(file)).length === 0 &&
      Object.keys(this.coverage.reach).some((other) => dirname(other) === dirname(file));
  }

  /** Whether the coverage names every test that runs a mutant. */
  knowsTestsOf({ file, block, outer }: Mutant): boolean {
    return this.coverage.complete && block !== OUTSIDE && !this.#testsAt(file, outer ?? block).includes("");
  }

  /** The tests of a mutant in the order to try them: the nearest, then the rest. As a runner takes them. */
  stagesFor(mutant: Mutant): string[][] {
    const tests = this.#testsOf(mutant);
    const files = byNearness(mutant.file, tests.map(fileOf));
    return [files.slice(0, NEAREST_FILES), files.slice(NEAREST_FILES)].filter((stage) => stage.length > 0)
      .map((stage) => this.#forRunner(tests.filter((test) => stage.includes(fileOf(test)))));
  }

  /** All the tests of some mutants, as a runner takes them. */
  testsFor(mutants: Mutant[]): string[] {
    return this.#forRunner([...new Set(mutants.flatMap((mutant) => this.#testsOf(mutant)))]);
  }

  /** How many test files run any of some mutants. */
  breadthOf(...mutants: Mutant[]): number {
    return new Set(mutants.flatMap((mutant) => this.#testsOf(mutant)).map(fileOf)).size;
  }

  /** The test files that run a function, given its abort. For one that none runs, those most likely to gain a test of it. */
  filesFor({ file, block, symbol }: Mutant): string[] {
    const running = this.#testsAt(file, block).filter(Boolean).map(fileOf)
      .flatMap((test) =>
        this.suite.language === "go" ? this.#testFiles.filter((each) => dirname(each) === test) : test
      );
    const files = running.length > 0 ? running : this.#guess(file, symbol);
    return byNearness(file, files).slice(0, MOST_RECEIPT_FILES);
  }

  #testsAt(file: string, block: number): string[] {
    return (this.coverage.reach[file]?.[block] ?? []).map((number) => this.coverage.tests[number]);
  }

  /** For a branch, the tests that come to its condition. */
  #testsOf({ file, block, outer, symbol }: Mutant): string[] {
    const tests = this.#testsAt(file, outer ?? block);
    const known = tests.filter(Boolean);
    // A test that empties the environment cannot be told, and may be the only one to catch a change.
    const areAllKnown = known.length > 0 && known.length === tests.length;
    return areAllKnown || this.suite.language === "go" ? known : [...known, ...this.#guess(file, symbol)];
  }

  #guess(file: string, symbol: string): string[] {
    const own = this.copy.read(file)?.includes("#[cfg(test)]") ? [file] : [];
    const named = this.#testFiles.filter((test) => nearness(file, test) >= NAMED_AFTER);
    const others = named.length > 0 || !symbol ? named : this.#mentioning(symbol.split(".").at(-1)!);
    return [...own, ...byNearness(file, others).slice(0, NEAREST_FILES)];
  }

  #mentioning(word: string): string[] {
    const pattern = new RegExp(`\\b${RegExp.escape(word)}\\b`);
    return this.#testFiles.filter((test) => pattern.test(test) || pattern.test(this.copy.read(test) ?? ""));
  }

  #forRunner(tests: string[]): string[] {
    const chosen = tests.length > MOST_NAMED_TESTS
      ? [...new Set(tests.map(fileOf))]
      : tests.filter((test) => test === fileOf(test) || !tests.includes(fileOf(test)));
    return chosen.map((test) => relative(`/${this.suite.folder}`, `/${test}`));
  }
}

const NAMED_AFTER = 100;

/** The name that others know a file by, less what marks it as a test. */
function stemOf(file: string): string {
  const stem = basename(file).replace(/\..*/, "").replace(/^test[_-]|[_-](?:test|spec)$/, "");
  return /^(?:index|mod|lib|__init__)$/.test(stem) && dirname(file) !== "." ? basename(dirname(file)) : stem;
}

function nearness(file: string, test: string): number {
  const theirs = test.split("/");
  const shared = file.split("/").findIndex((part, i) => part !== theirs[i]);
  return (stemOf(file) === stemOf(test) ? NAMED_AFTER : 0) + shared;
}

function byNearness(file: string, tests: string[]): string[] {
  return [...new Set(tests)].sort((a, b) => nearness(file, b) - nearness(file, a) || (a < b ? -1 : 1));
}
