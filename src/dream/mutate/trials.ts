/** Runs one suite against mutants: each alone against its own tests, then the survivors together against all. */
import { basename } from "node:path";
import type { Finished } from "../machine/process.ts";
import { unbuiltAmong } from "./built.ts";
import { failedToBuild, type WorkingCopy } from "./working_copy.ts";
import type { Mutant } from "./mutants.ts";
import type { Reach } from "./reach.ts";
import { flaky, neverFail, red, tooSlow } from "./refusals.ts";
import type { Narrow } from "./runners.ts";
import type { Suite } from "./suite.ts";
import type { Weighed } from "./worth.ts";

export type Fate = "survived" | "caught" | "did not build" | "timed out";

export interface Confirmed extends Weighed {
  command: string;
  run: Finished;
  /** The command ran only the tests that reach it. */
  partial: boolean;
}

/** The least share of the time that must be left for screening, if the whole suite is to run again. */
const SCREENING_SHARE = 0.15;
/** A mutant whose own tests would take more of the time that is left is not tried. */
const MOST_FOR_ONE = 0.15;

export class Trials {
  #narrow: Narrow | null = null;
  #suiteMs: number;
  /** How long a few tests take. */
  #screenMs: number;
  #typeCheckMs: number;
  /** What may be kept back for a batch that fails. */
  readonly #sparableMs: number;
  /** There is no time to run the whole suite again, so only the tests that reach a change are run. */
  partial = false;
  /** Findings that the time ran out on, which are neither confirmed nor caught. */
  readonly unsettled: Weighed[] = [];

  constructor(
    private readonly copy: WorkingCopy,
    readonly suite: Suite,
    readonly reach: Reach,
    private readonly deadline: number,
  ) {
    this.#screenMs = this.#suiteMs = reach.coverage.durationMs;
    this.#sparableMs = 0.05 * this.#left;
    this.#typeCheckMs = suite.typeCheck ? Math.max(5000, 0.3 * this.#suiteMs) : 0;
  }

  get #left(): number {
    return this.deadline - Date.now();
  }

  /** How long one batch takes to confirm. */
  batchMs(findings: Weighed[] = []): number {
    if (!this.partial) return this.#typeCheckMs + this.#suiteMs;
    const share = this.reach.breadthOf(...mutantsOf(findings)) / this.reach.total;
    return this.#typeCheckMs + Math.max(3 * this.#screenMs, share * this.#suiteMs);
  }

  /** The time to keep for confirming. Where batches are cheap, that includes looking for a culprit in one. */
  reserveMs(findings: Weighed[] = []): number {
    const batchMs = this.batchMs(findings);
    return 1.25 * batchMs + Math.min(3 * batchMs, this.#sparableMs);
  }

  /**
   * Finds the cheapest way to run a few tests that passes on this code and fails when it aborts. `canaries` are aborts of
   * functions that the tests run.
   */
  async calibrate(canaries: Mutant[]): Promise<void> {
    const [tests = []] = this.reach.stagesFor(canaries[0]);
    for (const narrow of tests.length > 0 ? this.suite.narrowings : []) {
      const clean = await this.#run(narrow(tests), []);
      if (clean.exitCode !== 0 || (await this.#run(narrow(tests), [canaries[0]])).exitCode === 0) continue;
      [this.#narrow, this.#screenMs] = [narrow, clean.durationMs];
      // Go's first run also compiles the standard library.
      if (this.suite.language === "go" && tests.length === this.reach.total) this.#suiteMs = clean.durationMs;
      break;
    }
    if (!this.#narrow) await this.#checkCanFail(canaries);
    this.partial = this.#narrow !== null && this.#suiteMs > 3 * this.#screenMs &&
      this.#left - this.reserveMs() < SCREENING_SHARE * this.#left;
    if (this.#left < this.batchMs()) throw tooSlow(this.suite.command, this.#suiteMs);
  }

  async #checkCanFail(canaries: Mutant[]): Promise<void> {
    for (const canary of canaries) {
      if ((await this.#run(this.suite.command, [canary])).exitCode !== 0) return;
    }
    throw neverFail(this.suite.command, canaries[0].symbol);
  }

  /** Whether a change's own tests are worth the time that they would take. */
  affords(mutants: Mutant[]): boolean {
    if (this.partial && !mutants.every((mutant) => this.reach.knowsTestsOf(mutant))) return false;
    const breadth = this.reach.breadthOf(...mutants);
    const expected = this.#suiteMs * breadth / this.reach.total;
    return !this.#narrow || breadth <= 2 || expected < MOST_FOR_ONE * (this.#left - this.reserveMs());
  }

  /** Tries one change alone, against the tests of its first mutant, for no longer than `most` milliseconds. */
  async screen(mutants: Mutant[], most: number): Promise<Fate> {
    const [mutant] = mutants;
    const end = Date.now() + most;
    const stages = this.#narrow ? this.reach.stagesFor(mutant) : [];
    const commands = stages.length > 0 ? stages.map(this.#narrow!) : [this.suite.command];
    const share = stages.length > 0 ? this.reach.breadthOf(mutant) / this.reach.total : 1;
    const patience = 3 * Math.max(this.#screenMs, share * this.#suiteMs) + 2000;
    for (const command of commands) {
      const run = await this.#run(command, mutants, Math.min(patience, end - Date.now()));
      if (run.exitCode !== 0) return run.timedOut ? "timed out" : failedToBuild(run) ? "did not build" : "caught";
    }
    return "survived";
  }

  /** The findings that hold when they are tried together. Throws if the tests turn out not to be steady. */
  async confirm(findings: Weighed[]): Promise<Confirmed[]> {
    const unbuilt = await unbuiltAmong(mutantsOf(findings), this.copy, this.suite.command, this.#left);
    const built = findings.filter(({ mutants }) => !mutants.some((mutant) => unbuilt.includes(mutant)));
    return await this.#sift(await this.#typeChecked(built), false);
  }

  #giveUp(findings: Weighed[]): [] {
    this.unsettled.push(...findings);
    return [];
  }

  async #typeChecked(findings: Weighed[]): Promise<Weighed[]> {
    const { typeCheck } = this.suite;
    if (!typeCheck || findings.length === 0) return findings;
    const run = await this.#run(typeCheck, mutantsOf(findings));
    this.#typeCheckMs = run.durationMs;
    if (run.exitCode === 0 || run.timedOut) return run.timedOut ? this.#giveUp(findings) : findings;
    // The checker lists every error, so what it does not blame needs no second look.
    const blamed = errorsIn(run).map((error) => this.#blamedFor(error, findings));
    if (blamed.length > 0 && blamed.every((some) => some.length > 0)) {
      return findings.filter((finding) => !blamed.flat().includes(finding));
    }
    const clean = await this.#run(typeCheck, []);
    if (clean.exitCode !== 0 && !clean.timedOut) throw await red(this.copy, typeCheck, clean, this.deadline);
    if (findings.length === 1) return [];
    const [first, second] = halves(findings);
    return [...await this.#typeChecked(first), ...await this.#typeChecked(second)];
  }

  async #sift(findings: Weighed[], isSteady: boolean): Promise<Confirmed[]> {
    if (findings.length === 0) return [];
    const { partial } = this;
    const mutants = mutantsOf(findings);
    const command = partial ? this.#narrow!(this.reach.testsFor(mutants)) : this.suite.command;
    const run = await this.#run(command, mutants, 3 * this.#suiteMs + 30_000);
    if (run.exitCode === 0) return findings.map((finding) => ({ ...finding, command, run, partial }));
    if (this.#left <= 0) return this.#giveUp(findings);
    const broken = failedToBuild(run) ? errorsIn(run).flatMap((error) => this.#blamedFor(error, findings)) : [];
    if (broken.length > 0) return await this.#sift(findings.filter((each) => !broken.includes(each)), isSteady);
    if (!isSteady) {
      const clean = await this.#run(command, []);
      if (clean.timedOut) return this.#giveUp(findings);
      if (clean.exitCode !== 0) throw flaky(this.copy, command, clean);
    }
    if (findings.length === 1) return run.timedOut ? this.#giveUp(findings) : [];
    const [first, second] = halves(findings);
    return [...await this.#sift(first, true), ...await this.#sift(second, true)];
  }

  /** The findings in the file of a compiler's error: those on its line, or else all. */
  #blamedFor({ path, line }: BuildError, findings: Weighed[]): Weighed[] {
    const here = findings.filter(({ anchor: { file } }) =>
      basename(file) === basename(path) && (`/${file}`.endsWith(`/${path}`) || path.endsWith(`/${file}`))
    );
    const lineOf = ({ file, at }: Mutant) => this.copy.read(file)!.slice(0, at).split("\n").length;
    const near = here.filter(({ mutants }) => mutants.some((mutant) => lineOf(mutant) === line));
    return near.length > 0 ? near : here;
  }

  #run(command: string, mutants: Mutant[], most = Infinity): Promise<Finished> {
    return this.copy.run(command, this.copy.changesFor(mutants), Math.min(most, this.#left));
  }
}

interface BuildError {
  path: string;
  line: number;
}

function errorsIn({ output }: Finished): BuildError[] {
  const place = /^\s*(?:--> |at file:\/\/)?(?:\.\/)?(\S+\.(?:[cm]?[jt]sx?|go|rs))[(:](\d+)[,:]\d+/gm;
  return [...output.matchAll(place)].map(([, path, line]) => ({ path, line: Number(line) }));
}

function mutantsOf(findings: Weighed[]): Mutant[] {
  return findings.flatMap(({ mutants }) => mutants);
}

function halves<T>(items: T[]): T[][] {
  const middle = Math.ceil(items.length / 2);
  return [items.slice(0, middle), items.slice(middle)];
}
