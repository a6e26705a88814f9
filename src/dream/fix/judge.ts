/** Our own judgement of a fix. Nothing that the agent says counts: its files are taken, and all is run anew. */
import { UserError } from "../../errors.ts";
import { printAnchor } from "../../format/anchor.ts";
import { oneLine, shorten } from "../../format/claim.ts";
import { findRepository } from "../../git/worktree.ts";
import type { Project } from "../../notes/project.ts";
import { redactText } from "../archive/redact.ts";
import { receiptOutput } from "../evidence/output.ts";
import { mayBeRandom } from "../evidence/suspicion.ts";
import { languageOf } from "../mutate/dialects.ts";
import { gist } from "../mutate/refusals.ts";
import { isUnder, readSource } from "../mutate/source.ts";
import { failedToBuild } from "../mutate/working_copy.ts";
import { Replayer } from "../replayer.ts";
import { addedLines, type Change, changes, commitOf, readChange, withoutLeftovers } from "./change.ts";
import { inspect } from "./inspect.ts";
import { neighboursOf, type Subject } from "./subject.ts";
import { Suite, type SuiteOptions, type TestRun, type Turned, turned } from "./suite.ts";

/** A fix that does not meet the bar. The message is the reason, worded for the agent. */
export class Refusal extends Error {
  /** `output` is for the agent alone, since it may show a hole at work. */
  constructor(reason: string, readonly output = "") {
    super(reason);
  }
}

/** What was seen of an accepted fix. */
export interface Proof extends Turned {
  change: Change;
  /** The change as it was tried. */
  commit: string;
  testCommand: string;
  /** Each check that it passed, as a sentence. */
  checks: string[];
}

const CANNOT_LOAD =
  /does not provide an export|ERR_MODULE_NOT_FOUND|Cannot find module|Failed to (?:load|resolve)|\b(?:Import|ModuleNotFound)Error\b/;
const EXPECTS_AN_ERROR = /throw|raises|reject|panic|catch|except|\berr/i;
const REPEATS_IF_RANDOM = 4;

export class FixJudge {
  #onBase: Replayer;
  #before?: Promise<TestRun>;

  private constructor(
    private project: Project,
    private subject: Subject,
    private options: SuiteOptions,
    private suite: Suite,
  ) {
    this.#onBase = new Replayer({ ...options, today: subject.base });
  }

  static async open(project: Project, subject: Subject, options: SuiteOptions): Promise<FixJudge> {
    return new FixJudge(project, subject, options, await Suite.open(options, subject.base, subject.anchor.file));
  }

  get testCommand(): string {
    return this.suite.command;
  }

  /** Throws a `UserError` where no fix could be accepted, so that no tokens are spent on one. */
  async checkStart(): Promise<void> {
    const { receipt, anchor, base } = this.subject;
    await this.#baseline();
    const replay = receipt && await this.#onBase.replay(receipt, { anchor: printAnchor(anchor) });
    if (!replay || replay.outcome === "holds") return;
    throw new UserError(
      `Its receipt does not hold at your commit ${
        base.slice(0, 7)
      }, so there is nothing to fix there. ${replay.reason}`,
    );
  }

  /** Judges the files of a commit. Throws a `Refusal`; or a `UserError`, where it cannot tell. */
  async judge(tip: string): Promise<Proof> {
    const { project, suite, subject: { base, receipt, anchor } } = this;
    const all = await readChange(await findRepository(project.shadow.root), base, tip, {
      runners: suite.runners,
      noted: anchor.file,
    });
    const change = withoutLeftovers(all, receipt?.files ?? {});
    const isGap = Boolean(receipt?.mutations);
    const named = isGap ? [] : receipt?.command.split(/\s+/).map((word) => word.replace(/^\.\//, "")) ?? [];
    const isOld = (file: string) => change.edits.some((edit) => edit.file === file && edit.before && !edit.isTest);
    const probeFiles = [...Object.keys(receipt?.files ?? {}), ...named.filter(isOld)];
    const fault = await inspect(change, {
      anchor,
      isGap,
      probeFiles: probeFiles.filter((file) => file !== anchor.file),
    });
    if (fault) throw new Refusal(fault);
    await this.#refuseSecrets(change);

    const commit = await commitOf(change);
    await using onFix = new Replayer({ ...this.options, today: commit });
    const checks = isGap || !receipt ? [] : [await this.#checkProbe(onFix)];
    const after = await suite.run(commit);
    await this.#checkStillPasses(after, "With the change");
    const tests = isGap ? await this.#checkGap(onFix, after) : await this.#checkTests(change, commit, after);
    checks.push(
      isGap
        ? "The tests pass as the code is, and fail with the change that they let through."
        : `New tests fail before it and pass with it: ${listed(tests.failToPass)}.`,
      `All that passed before still passes (${suite.command}).`,
      ...await this.#checkNeighbours(change, onFix),
    );
    return { change, commit, testCommand: suite.command, checks, ...tests };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all([this.#onBase[Symbol.asyncDispose](), this.suite[Symbol.asyncDispose]()]);
  }

  /** Tests may fail already, as long as the runner says which. */
  async #baseline(): Promise<TestRun> {
    const run = await (this.#before ??= this.suite.run(this.subject.base));
    if (run.isGreen || (run.failed.length > 0 && run.passed.length > 0 && !run.timedOut)) return run;
    const why = gist({ tidy: (line) => receiptOutput(line, this.suite.worktree) }, run);
    throw new UserError(
      `The tests (${this.suite.command}) fail before any change, in a clean checkout with no network` +
        `${why}; mend that and commit, or give --test-command a command that passes.`,
    );
  }

  #refusal(reason: string, { output }: { output: string }): Refusal {
    return new Refusal(reason, receiptOutput(output, this.suite.worktree));
  }

  async #refuseSecrets({ edits }: Change): Promise<void> {
    for (const edit of edits) {
      const added = [...addedLines(edit, "code"), ...addedLines(edit, "tests")].join("\n");
      if (await redactText(this.project, added) === added) continue;
      throw new Refusal(`${edit.file} gains what looks like a secret; take it out.`);
    }
  }

  async #checkProbe(onFix: Replayer): Promise<string> {
    const { receipt, anchor, base } = this.subject;
    const name = printAnchor(anchor);
    const replay = await onFix.replay({ ...receipt!, commit: base, anchor: name }, { anchor: name });
    const { outcome, reason, receipt: seen } = replay;
    if (outcome === "refuted") return `The note's probe still runs ${name}, and no longer holds.`;
    if (outcome === "holds") throw this.#refusal("The note's probe still holds, so the fault is still there.", seen);
    if (outcome === "broken-environment") throw new UserError(reason);
    const hasNoWire = seen.tripwire === "not-applicable" && receipt!.tripwire === "not-applicable";
    if (hasNoWire && seen.exitCode) return "The note's probe no longer holds. No tripwire applies to its anchor.";
    throw this.#refusal(`The note's probe must still reach ${name}, and fail there. ${reason}`, seen);
  }

  async #checkStillPasses(run: TestRun, when: string): Promise<void> {
    const before = await this.#baseline();
    const passed = new Set(run.passed);
    const lost = before.passed.filter((name) => !passed.has(name));
    const broken = run.failed.filter((name) => !before.failed.includes(name));
    const refusal = (what: string) => this.#refusal(`${when}, ${what}.`, run);
    if (run.timedOut) throw refusal("the tests do not finish");
    if (broken.length > 0) throw refusal(`these tests fail: ${listed(broken)}`);
    if (lost.length > 0) throw refusal(`tests that passed before no longer run or pass: ${listed(lost)}`);
    if (before.isGreen && !run.isGreen) throw refusal(`the tests fail (${this.suite.command})`);
  }

  async #checkGap(onFix: Replayer, after: TestRun): Promise<Turned> {
    const { receipt, anchor } = this.subject;
    const { outcome, reason, receipt: seen } = await onFix.replay(receipt!, { anchor: printAnchor(anchor) });
    if (outcome === "refuted") return { failToPass: [], passToPass: after.passed };
    throw this.#refusal(`The new test must fail with the change that the note describes. ${reason}`, seen);
  }

  async #checkTests(change: Change, commit: string, after: TestRun): Promise<Turned> {
    const { suite } = this;
    const before = await this.#baseline();
    const withoutFix = await commitOf(change, "tests");
    const unfixed = await suite.run(withoutFix);
    const tests = turned(suite.command, before, unfixed, after);
    const fresh = tests.failToPass.filter((name) => !before.failed.includes(name));
    if (fresh.length === 0) {
      throw new Refusal(
        `No new test fails on the old code; add one that ${suite.command} runs, and that shows the fault.`,
      );
    }
    const failsToLoad = (run: TestRun) => CANNOT_LOAD.test(run.output) || failedToBuild({ ...run, exitCode: null });
    const ranAndFailed = fresh.some((name) => unfixed.failed.includes(name) && !/^\S+\.\w+$/.test(name));
    if (!ranAndFailed && failsToLoad(unfixed) && !failsToLoad(after) && !this.subject.mayNeedNewNames) {
      const reason = "On the old code the new test only fails to load; test through the names that the old code has.";
      throw this.#refusal(reason, unfixed);
    }
    // A new test or fixture could hide what the change breaks.
    await this.#checkStillPasses(
      await suite.run(await commitOf(change, "code")),
      "With the new code and the old tests",
    );
    const added = changes(change, "tests").flatMap((edit) => addedLines(edit, "tests")).join("\n");
    if (!EXPECTS_AN_ERROR.test(added)) await this.#checkReach(commit, fresh);
    for (let round = 0; mayBeRandom(added) && round < REPEATS_IF_RANDOM; round++) {
      const again = turned(suite.command, before, await suite.run(withoutFix), await suite.run(commit));
      if (fresh.every((name) => again.failToPass.includes(name))) continue;
      throw new Refusal("The new test's runs disagree; make it depend on no chance and no clock.");
    }
    return tests;
  }

  /** A test that passes while the note's code aborts on entry is about something else. */
  async #checkReach(commit: string, fresh: string[]): Promise<void> {
    const { anchor, anchor: { file, symbol } } = this.subject;
    if (!languageOf(file)) return;
    let isArmed = false;
    const run = await this.suite.run(commit, async (copy) => {
      const text = copy.read(file);
      const routines = text ? (await readSource(file, text)).routines.filter(({ name }) => isUnder(symbol, name)) : [];
      isArmed = routines.length > 0;
      return copy.changesFor(routines.map(({ abort }) => abort));
    });
    if (!isArmed || !(run.isGreen || fresh.every((name) => run.passed.includes(name)))) return;
    throw new Refusal(`The new test passes even when ${printAnchor(anchor)} aborts on entry; test the note's code.`);
  }

  async #checkNeighbours(change: Change, onFix: Replayer): Promise<string[]> {
    const files = changes(change, "code").map(({ file }) => file);
    let held = 0;
    for (const { note, receipt, anchor } of await neighboursOf(this.project, this.subject, files)) {
      const about = { anchor: printAnchor(anchor) };
      const replay = await onFix.replay(receipt, about);
      if (replay.outcome === "holds") held++;
      else if ((await this.#onBase.replay(receipt, about)).outcome === "holds") {
        // What the agent is told may end up in a public commit message.
        const isSecret = note.labels.includes("security");
        const what = isSecret ? "" : ` ("${shorten(oneLine(note.text), 200)}")`;
        const advice = note.labels.includes("bug") && !isSecret
          ? `; if one change cures both, name both notes to \`fix\`, or give \`fix start\` \`--alongside ${note.id}\`.`
          : "; keep that behaviour.";
        const reason = `The receipt of note ${note.id} on ${about.anchor}${what} no longer holds${advice}`;
        throw this.#refusal(reason, isSecret ? { output: "" } : replay.receipt);
      }
    }
    return held > 0 ? [`The receipts of other notes on this code still hold (${held}).`] : [];
  }
}

function listed(names: string[]): string {
  const shown = names.slice(0, 5).map((name) => JSON.stringify(shorten(name, 120))).join(", ");
  return names.length > 5 ? `${shown} and ${names.length - 5} more` : shown;
}
