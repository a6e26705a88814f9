/** One dream: it takes targets until the time is nearly up, and confirms what survives as it goes. */
import { printAnchor, resolveSymbol } from "../../format/anchor.ts";
import { oneLine, shorten } from "../../format/claim.ts";
import { DreamerUnavailable, TargetSkipped } from "../errors.ts";
import type { DreamerOptions, DreamJob, Target } from "../types.ts";
import { type Candidates, candidatesFor, inTurns, type Quota } from "./choose.ts";
import { isMutable } from "./dialects.ts";
import type { WorkingCopy } from "./working_copy.ts";
import type { Mutant } from "./mutants.ts";
import { describeSetAside } from "./left_out.ts";
import { Reach } from "./reach.ts";
import { tooSlow } from "./refusals.ts";
import { isUnder, readSource } from "./source.ts";
import { findSuite, type Suite } from "./suite.ts";
import type { TestCoverage } from "./coverage.ts";
import { type Confirmed, type Fate, Trials } from "./trials.ts";
import { countCalls, isTestable, promiseOf, type Weighed, WORTH_A_NOTE } from "./worth.ts";

/** The results for one suite. */
export interface Outcome {
  trials: Trials;
  /** The targets that were looked at. */
  targets: Set<string>;
  fates: Fate[];
  pending: Weighed[];
  confirmed: Confirmed[];
  unreached: Candidates["unreached"];
  spared: Candidates["spared"];
  /** How many changes there was no time for. */
  untried: number;
}

/** A target whose changes are being screened. */
interface Subject extends Pick<Target, "aimed" | "change"> {
  target: string;
  outcome: Outcome;
  findings: Weighed[];
  tries: number;
  kept: { survivors: number; neverRun: number; branches: number };
}

export type CoverageSource = (copy: WorkingCopy, suite: Suite, deadline: number) => Promise<TestCoverage>;

const NO_SUITE = "No test command was found for it.";
const NO_TIME = "There was too little time for its tests.";

/** Kept back for handing in the result. */
const MARGIN_MS = 1500;
const TARGETS_A_ROUND = 12;
/** Screening goes on for this many times as long as a batch takes, before its survivors are confirmed. */
const SCREENING_A_BATCH = 12;
/** For one target in one dream. */
const MOST = { tries: 20, survivors: 4, neverRun: 2, branches: 2 };
/** A project with fewer notes gets its best lesser gaps too. */
const FEW_NOTES = 3;
/** Someone waits for a dream about a change. It takes this share of its time, or this many runs of a slow suite. */
const HURRY = { share: 1 / 6, runs: 5 };

export class Experiment {
  readonly #outcomes = new Map<string, Outcome | DreamerUnavailable>();
  readonly #began = Date.now();
  readonly #deadline: number;
  #lastBatch = Date.now();
  #calls?: Map<string, number>;
  /** Targets on which nothing could be tried. */
  readonly skipped: { target: string; reason: string }[] = [];

  constructor(
    private readonly job: DreamJob,
    private readonly copy: WorkingCopy,
    private readonly options: DreamerOptions,
    private readonly coverageOf: CoverageSource,
    private readonly quota: Quota,
  ) {
    this.#deadline = job.deadline - MARGIN_MS;
  }

  /** Throws where no suite could be used, or there was nothing to try. */
  async run(): Promise<Outcome[]> {
    const subjects: Subject[] = [];
    const isWanted = (finding: Weighed, { aimed }: Subject) => aimed === true || finding.worth >= WORTH_A_NOTE;
    let next: Target | null = this.job.task;
    while (next) {
      const round: Subject[] = [];
      while (next) {
        this.quota.know(next.known);
        const subject = await this.#prepare(next);
        if (typeof subject === "string") this.skipped.push({ target: printAnchor(next.target), reason: subject });
        else round.push(subject);
        next = round.length < TARGETS_A_ROUND && this.#spareMs > 0 ? await this.job.nextTarget() : null;
      }
      subjects.push(...round);
      await this.#screen(round, isWanted);
      const goesOn = round.length === TARGETS_A_ROUND && this.#spareMs > this.#batchMs;
      next = goesOn ? await this.job.nextTarget() : null;
    }
    const isLesser = (finding: Weighed, subject: Subject) => !isWanted(finding, subject) && finding.worth > 0;
    await this.#screen(subjects, (finding, subject) => isLesser(finding, subject) && this.quota.total < FEW_NOTES);
    await this.#confirm();
    const untried = subjects.filter(({ target, outcome }) => !outcome.targets.has(target));
    this.skipped.push(...untried.map(({ target }) => ({ target, reason: NO_TIME })));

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

  /** A dream about a change has tried enough. */
  get #isOverdue(): boolean {
    const allowed = Math.max(HURRY.share * (this.#deadline - this.#began), HURRY.runs * this.#batchMs);
    return this.job.task.change !== undefined && Date.now() + 1.5 * this.#batchMs > this.#began + allowed;
  }

  get #batchMs(): number {
    return this.#usable.reduce((sum, { trials, pending }) => sum + trials.batchMs(pending), 0);
  }

  /** What there is to try on a target, or why there is nothing. */
  async #prepare(given: Target): Promise<Subject | string> {
    const { target: { file, symbol }, aimed, change } = given;
    const text = isMutable(file) ? this.copy.read(file) : null;
    if (text === null) return "It is no UTF-8 source file in Python, JavaScript, TypeScript, Go or Rust.";
    const source = await readSource(file, text);
    const target = { file, symbol: symbol && (resolveSymbol(source.symbols, symbol)[0]?.name ?? symbol) };
    const routines = source.routines.filter(({ name }) => isUnder(target.symbol, name));
    if (routines.length === 0) return "It has no function to change.";
    if (routines.every(({ isLeftAlone }) => isLeftAlone)) return "It is deprecated, minified or marked @ts-nocheck.";
    const suite = findSuite(this.copy.site.path, this.copy.files, file, this.options.testCommand);
    if (!suite) return NO_SUITE;
    const outcome = await this.#outcomeFor(suite);
    if (outcome instanceof DreamerUnavailable) return "Its tests cannot be used.";

    const { trials: { reach, partial } } = outcome;
    const fixes = (await this.job.fixesOf(file)).filter(isTestable);
    const standing = { fixes, calls: this.#calls ??= countCalls(this.copy) };
    const { findings: all, unreached, spared } = candidatesFor({ ...given, target }, source, reach, standing);
    // Only the whole suite can show that no test runs a function. For a branch, those that come to it will do.
    const findings = all.filter((each) => this.quota.allows(each, given) && !(partial && groupOf(each) === "neverRun"));
    if (!reach.coverage.reach[file] && unreached.length === 0) return `The tests (${suite.command}) never run it.`;
    if (aimed && !change && findings.length === 0) return "There is nothing new to try in it.";
    outcome.unreached.push(...unreached);
    outcome.spared.push(...spared);
    if (findings.length === 0 || (!aimed && findings[0].worth < WORTH_A_NOTE)) outcome.targets.add(printAnchor(target));
    const kept = { survivors: 0, neverRun: 0, branches: 0 };
    return { target: printAnchor(target), aimed, change, outcome, findings, tries: 0, kept };
  }

  /** The best first, and among equals the targets take turns, for when the time is short. */
  async #screen(subjects: Subject[], isWanted: (finding: Weighed, subject: Subject) => boolean): Promise<void> {
    const turns = inTurns(subjects.map((subject) => subject.findings.map((finding) => ({ subject, finding }))));
    for (const { subject, finding } of turns.sort((a, b) => promiseOf(b.finding) - promiseOf(a.finding))) {
      const { outcome, kept } = subject;
      const group = groupOf(finding);
      if (!isWanted(finding, subject) || kept[group] === MOST[group]) continue;
      if (!this.#usable.includes(outcome) || !this.quota.allows(finding, subject)) continue;
      // The trace has already shown that no test comes to an abort.
      const holds = group === "survivors"
        ? await this.#survives(finding, subject)
        : !outcome.trials.partial || outcome.trials.affords(finding.mutants);
      if (!holds) continue;
      this.quota.take(finding);
      outcome.pending.push(finding);
      outcome.targets.add(subject.target);
      kept[group]++;
      const isDue = Date.now() - this.#lastBatch > SCREENING_A_BATCH * this.#batchMs;
      if (isDue && !subject.change && this.#spareMs > 2 * this.#batchMs) await this.#confirm();
    }
  }

  async #survives({ anchor, mutants }: Weighed, subject: Subject): Promise<boolean> {
    const { outcome } = subject;
    if (subject.tries === MOST.tries) return false;
    const hasTime = this.#spareMs > 0 && outcome.trials.affords(mutants) &&
      !(this.#isOverdue && outcome.fates.length > 0);
    const fate = hasTime && await outcome.trials.screen(mutants, this.#spareMs);
    if (!fate || (fate === "timed out" && this.#spareMs <= 0)) {
      outcome.untried++;
      return false;
    }
    this.job.log(`${printAnchor(anchor)}: ${mutants[0].kind} of ${shorten(oneLine(mutants[0].from), 60)}: ${fate}`);
    outcome.targets.add(subject.target);
    outcome.fates.push(fate);
    subject.tries++;
    return fate === "survived";
  }

  async #confirm(): Promise<void> {
    for (const outcome of this.#usable.filter(({ pending }) => pending.length > 0)) {
      const { trials, pending, confirmed } = outcome;
      const batch = pending.splice(0);
      try {
        const held = await trials.confirm(batch);
        this.job.log(`${held.length} of ${batch.length} findings held when they were tried together.`);
        confirmed.push(...held);
        const fallen = batch.filter(({ mutants }) => !held.some((each) => each.mutants === mutants));
        for (const finding of fallen) this.quota.giveBack(finding);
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
    return { trials, targets: new Set(), fates: [], pending: [], confirmed: [], unreached: [], spared: [], untried: 0 };
  }
}

function groupOf({ mutants: [{ kind }] }: Weighed): keyof Subject["kept"] {
  return kind === "abort" ? "neverRun" : kind === "abort-branch" ? "branches" : "survivors";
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
