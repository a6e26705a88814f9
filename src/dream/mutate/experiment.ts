/** One dream: it takes targets until the time is nearly up, and confirms what survives as it goes. */
import { type Anchor, printAnchor, resolveSymbol } from "../../format/anchor.ts";
import { oneLine, shorten } from "../../format/claim.ts";
import { DreamerUnavailable, TargetSkipped } from "../errors.ts";
import type { Background, DreamerOptions, DreamJob } from "../types.ts";
import { candidatesFor, inTurns, MOST, Quota } from "./choose.ts";
import { isMutable } from "./dialects.ts";
import type { WorkingCopy } from "./working_copy.ts";
import type { Mutant } from "./mutants.ts";
import type { Finding } from "./notes.ts";
import { describeSetAside } from "./left_out.ts";
import { Reach } from "./reach.ts";
import { tooSlow } from "./refusals.ts";
import { isUnder, readSource } from "./source.ts";
import { findSuite, type Suite } from "./suite.ts";
import type { TestCoverage } from "./coverage.ts";
import { type Confirmed, type Fate, Trials } from "./trials.ts";

/** The results for one suite. */
export interface Outcome {
  trials: Trials;
  /** The targets on which something was tried. */
  targets: Set<string>;
  fates: Fate[];
  pending: Finding[];
  confirmed: Confirmed[];
}

/** A target whose changes are being screened. */
interface Subject {
  target: string;
  outcome: Outcome;
  changes: Finding[];
  tries: number;
  survivors: number;
}

export type CoverageSource = (copy: WorkingCopy, suite: Suite, deadline: number) => Promise<TestCoverage>;

const NO_SUITE = "No test command was found for it.";
const NO_TIME = "There was too little time for its tests.";

/** Kept back for handing in the result. */
const MARGIN_MS = 1500;
const TARGETS_A_ROUND = 12;
/** Screening goes on for this many times as long as a batch takes, before its survivors are confirmed. */
const SCREENING_A_BATCH = 12;

export class Experiment {
  readonly #outcomes = new Map<string, Outcome | DreamerUnavailable>();
  readonly #quota = new Quota();
  readonly #deadline: number;
  #lastBatch = Date.now();
  /** Targets on which nothing could be tried. */
  readonly skipped: { target: string; reason: string }[] = [];

  constructor(
    private readonly job: DreamJob,
    private readonly copy: WorkingCopy,
    private readonly options: DreamerOptions,
    private readonly coverageOf: CoverageSource,
  ) {
    this.#deadline = job.deadline - MARGIN_MS;
  }

  /** Throws where no suite could be used, or there was nothing to try. */
  async run(): Promise<Outcome[]> {
    let next: { target: Anchor; known: Background } | null = this.job.task;
    while (next) {
      const round: Subject[] = [];
      while (next) {
        this.#quota.know(next.known);
        const subject = await this.#prepare(next.target);
        if (typeof subject === "string") this.skipped.push({ target: printAnchor(next.target), reason: subject });
        else round.push(subject);
        next = round.length < TARGETS_A_ROUND && this.#spareMs > 0 ? await this.job.nextTarget() : null;
      }
      await this.#screen(round);
      const untried = round.filter(({ target, outcome }) => !outcome.targets.has(target));
      this.skipped.push(...untried.map(({ target }) => ({ target, reason: NO_TIME })));
      const goesOn = round.length === TARGETS_A_ROUND && this.#spareMs > this.#batchMs;
      next = goesOn ? await this.job.nextTarget() : null;
    }
    await this.#confirm();

    const failures = [...this.#outcomes.values()].filter((each) => each instanceof DreamerUnavailable);
    if (this.#usable.length === 0 && failures.length > 0) throw failures[0];
    if (this.#usable.length === 0 && this.skipped.some(({ reason }) => reason === NO_SUITE)) {
      throw new DreamerUnavailable(
        `No test command was found for ${this.skipped[0].target}; give one with --test-command, or dream with --agent.`,
      );
    }
    for (const { message } of failures) this.options.warn(message);
    if (this.#usable.some(({ targets }) => targets.size > 0)) return this.#usable;
    const slow = this.#spareMs <= 0 && this.skipped[0].reason === NO_TIME && this.#usable[0].trials;
    throw slow
      ? tooSlow(slow.suite.command, slow.reach.coverage.durationMs)
      : new TargetSkipped(this.skipped[0].reason);
  }

  get #usable(): Outcome[] {
    return [...this.#outcomes.values()].filter((each): each is Outcome => !(each instanceof DreamerUnavailable));
  }

  /** The time that is left for screening. */
  get #spareMs(): number {
    const left = this.#deadline - Date.now();
    return this.#usable.reduce((rest, { trials, pending }) => rest - trials.reserveMs(pending), left);
  }

  get #batchMs(): number {
    return this.#usable.reduce((sum, { trials, pending }) => sum + trials.batchMs(pending), 0);
  }

  /** Queues the findings that coverage alone gives for a target. Returns the changes to try, or why there are none. */
  async #prepare({ file, symbol }: Anchor): Promise<Subject | string> {
    const text = isMutable(file) ? this.copy.read(file) : null;
    if (text === null) return "It is no UTF-8 source file in Python, JavaScript, TypeScript, Go or Rust.";
    const source = await readSource(file, text);
    const target = { file, symbol: symbol && (resolveSymbol(source.symbols, symbol)[0]?.name ?? symbol) };
    if (!source.routines.some(({ name }) => isUnder(target.symbol, name))) return "It has no function to change.";
    const suite = findSuite(this.copy.site.path, this.copy.files, file, this.options.testCommand);
    if (!suite) return NO_SUITE;
    const outcome = await this.#outcomeFor(suite);
    if (outcome instanceof DreamerUnavailable) return "Its tests cannot be used.";

    const { trials, pending } = outcome;
    const before = pending.length;
    const { changes, neverRun, branches } = candidatesFor(target, source, trials.reach);
    // Only the whole suite can show that no test runs a function. For a branch, those that come to it will do.
    if (!trials.partial) this.#admit(neverRun, MOST.neverRun, outcome);
    this.#admit(
      branches.filter(({ mutants }) => !trials.partial || trials.affords(mutants[0])),
      MOST.branches,
      outcome,
    );
    if (pending.length > before) outcome.targets.add(printAnchor(target));
    else if (!changes.some((change) => this.#quota.allows(change))) {
      const isUnseen = !trials.reach.coverage.reach[file] && neverRun.length === 0;
      return isUnseen ? `The tests (${suite.command}) never run it.` : "There is nothing new to try in it.";
    }
    return { target: printAnchor(target), outcome, changes, tries: 0, survivors: 0 };
  }

  /** The targets take turns, so that each has its best changes tried when the time is short. */
  async #screen(round: Subject[]): Promise<void> {
    const turns = inTurns(round.map((subject) => subject.changes.map((change) => ({ subject, change }))));
    for (const { subject, change } of turns) {
      const { outcome } = subject;
      const [mutant] = change.mutants;
      if (this.#spareMs <= 0) return;
      if (subject.tries === MOST.tries || subject.survivors === MOST.survivors) continue;
      if (!this.#usable.includes(outcome) || !this.#quota.allows(change) || !outcome.trials.affords(mutant)) continue;
      const fate = await outcome.trials.screen(mutant, this.#spareMs);
      if (fate === "timed out" && this.#spareMs <= 0) return;
      this.job.log(`${printAnchor(change.anchor)}: ${mutant.kind} of ${shorten(oneLine(mutant.from), 60)}: ${fate}`);
      outcome.targets.add(subject.target);
      outcome.fates.push(fate);
      subject.tries++;
      if (fate === "survived") {
        this.#admit([change], 1, outcome);
        subject.survivors++;
      }
      const isDue = Date.now() - this.#lastBatch > SCREENING_A_BATCH * this.#batchMs;
      if (isDue && this.#spareMs > 2 * this.#batchMs) await this.#confirm();
    }
  }

  #admit(findings: Finding[], most: number, { pending }: Outcome): void {
    const limit = pending.length + most;
    for (const finding of findings) {
      if (pending.length === limit || !this.#quota.allows(finding)) continue;
      this.#quota.take(finding);
      pending.push(finding);
    }
  }

  async #confirm(): Promise<void> {
    for (const outcome of this.#usable.filter(({ pending }) => pending.length > 0)) {
      const { trials, pending, confirmed } = outcome;
      const batch = pending.splice(0);
      try {
        const held = await trials.confirm(batch);
        this.job.log(`${held.length} of ${batch.length} findings held when they were tried together.`);
        confirmed.push(...held);
      } catch (error) {
        if (!(error instanceof DreamerUnavailable)) throw error;
        // The tests are unreliable, so their earlier findings are dropped too.
        this.#outcomes.set(keyOf(trials.suite), error);
      }
    }
    this.#lastBatch = Date.now();
  }

  async #outcomeFor(suite: Suite): Promise<Outcome | DreamerUnavailable> {
    const key = keyOf(suite);
    if (!this.#outcomes.has(key)) {
      // A second suite gets only the time that the first does not need.
      const opened = await this.#open(suite, Date.now() + this.#spareMs)
        .catch((error) => error instanceof DreamerUnavailable ? error : Promise.reject(error));
      this.#outcomes.set(key, opened);
      this.#lastBatch = Date.now();
    }
    return this.#outcomes.get(key)!;
  }

  async #open(found: Suite, coverageDeadline: number): Promise<Outcome> {
    this.job.log(`Running ${found.command}, to see which tests run which code.`);
    const coverage = await this.coverageOf(this.copy, found, coverageDeadline);
    if (coverage.setAside.length > 0) this.options.warn(describeSetAside(coverage.setAside));
    const suite = found.adjusted(coverage);
    const reach = new Reach(this.copy, suite, coverage);
    const trials = new Trials(this.copy, suite, reach, this.#deadline);
    const seconds = reach.coverage.durationMs / 1000;
    await trials.calibrate(await canariesFor(this.copy, reach));
    this.job.log(`The tests pass, in ${seconds.toFixed(1)} s.`);
    if (trials.partial) {
      this.options.warn(
        `The tests take ${Math.ceil(seconds)} s, too long to run them all again, so each change is confirmed by the ` +
          `tests that were seen to run it; allow more with --time to confirm against the whole suite.`,
      );
    }
    return { trials, targets: new Set(), fates: [], pending: [], confirmed: [] };
  }
}

function keyOf({ language, folder }: Suite): string {
  return `${language} ${folder}`;
}

/** The aborts of two functions that the tests run, those with few tests first, since they are the quickest to try. */
async function canariesFor(copy: WorkingCopy, reach: Reach): Promise<Mutant[]> {
  const canaries: Mutant[] = [];
  for (const file of Object.keys(reach.coverage.reach)) {
    const { routines } = await readSource(file, copy.read(file)!);
    canaries.push(...routines.map(({ abort }) => abort).filter(({ block }) => reach.ran(file, block)));
    if (canaries.length >= 20) break;
  }
  const cost = (canary: Mutant) => (reach.knowsTestsOf(canary) ? 0 : reach.total) + reach.breadthOf(canary);
  return canaries.sort((a, b) => cost(a) - cost(b)).slice(0, 2);
}
