/** Has an agent fix notes, each in a worktree of its own. */
import { messageOf } from "../../errors.ts";
import { oneLine, shorten } from "../../format/claim.ts";
import type { Note } from "../../notes/freshness/assess.ts";
import type { Project } from "../../notes/project.ts";
import { redactText } from "../archive/redact.ts";
import { Errands } from "../errand.ts";
import { DreamerUnavailable } from "../errors.ts";
import { placeProbeFiles } from "../evidence/files.ts";
import { openSandbox } from "../machine/sandbox.ts";
import { openWorktree, sweepWorktrees, type Worktree, type WorktreeOptions } from "../machine/worktree.ts";
import { headToDreamOn } from "../plan/head.ts";
import type { DreamResult, Spend } from "../types.ts";
import { writeFix } from "./branch.ts";
import { FixJudge, Refusal } from "./judge.ts";
import { briefFor, describeRefusal } from "./prompt.ts";
import { type Subject, subjectOf } from "./subject.ts";
import type { SuiteOptions } from "./suite.ts";

export interface Fix {
  /** The note's. */
  id: string;
  /** `refused` is our judgement of a change. `failed` means that there was none to judge, or no way to. */
  outcome: "accepted" | "refused" | "failed";
  branch: string | null;
  problem: string | null;
  commit: string | null;
  title: string | null;
  /** Its note has the `security` label, so its test is a working exploit. */
  security: boolean;
  /** What we saw of an accepted one. */
  checks: string[];
}

export interface FixOptions {
  signal?: AbortSignal;
  onProgress?(done: number, total: number): void;
}

export const FINISH_FIX = "finish_fix";

/** A change that comes in at the last moment still gets this long to be judged. */
const JUDGING_MS = 60_000;
const VERDICTS = "Your verdict is `dead_end` if you give up, and otherwise `useful`. No `discoveries` are needed.";
const LATE = "The time was up before the tests had run; allow more with --time.";

export function fixOf({ id, labels }: Note, outcome: Fix["outcome"], fields: Partial<Fix>): Fix {
  const security = labels.includes("security");
  return { id, outcome, branch: null, problem: null, commit: null, title: null, security, checks: [], ...fields };
}

/** It rejects only before any work is begun: a failure is an outcome. */
export async function fixNotes(
  project: Project,
  notes: Note[],
  { signal, onProgress }: FixOptions = {},
): Promise<{ fixes: Fix[]; spend: Spend }> {
  const errands = new Errands(project, "fix a note", signal);
  const { root } = project.shadow;
  const { sandbox: mode, setupCommand, testCommand } = errands.settings;
  const base = await headToDreamOn(project);
  await sweepWorktrees(root);
  const outOfTime = AbortSignal.timeout(errands.limits.deadline - Date.now() + JUDGING_MS);
  const stop = AbortSignal.any(signal ? [signal, outOfTime] : [outOfTime]);
  const options = { root, sandbox: await openSandbox(mode, project.warn), setupCommand, testCommand, signal: stop };
  const problemOf = (error: unknown) =>
    signal?.aborted ? "It was cancelled." : error === outOfTime.reason ? LATE : messageOf(error);
  const ids = notes.map(({ id }) => id);
  const fixes: Fix[] = [];
  const queue = notes.entries();
  let fatal: DreamerUnavailable | undefined;
  let done = 0;
  const work = async () => {
    for (const [at, note] of queue) {
      onProgress?.(done, notes.length);
      try {
        if (fatal) throw fatal;
        errands.checkBudget();
        fixes[at] = await fixOne(project, await subjectOf(project, note, base, ids), errands, options);
      } catch (error) {
        if (error instanceof DreamerUnavailable) fatal = error;
        fixes[at] = fixOf(note, "failed", { problem: problemOf(error) });
      }
      done++;
    }
  };
  await Promise.all(Array.from({ length: Math.min(errands.limits.parallel, notes.length) }, work));
  return { fixes, spend: errands.spend };
}

async function fixOne(project: Project, subject: Subject, errands: Errands, options: SuiteOptions): Promise<Fix> {
  await using judge = await FixJudge.open(project, subject, options);
  await judge.checkStart();
  const { prompt: brief, task } = await briefFor(project, subject, judge.testCommand);
  const prompt = `${brief} ${VERDICTS}`;
  const worktree = await openBench(subject, options);
  const bench = { subject, judge, worktree, ...options };
  try {
    const errand = { worktree, finishTool: FINISH_FIX };
    const first = await submit(project, bench, await errands.ask({ ...errand, prompt, task }));
    if (!(first instanceof Refusal)) return first;
    const refused = ({ message }: Refusal) => fixOf(subject.note, "refused", { problem: message });
    const result = await errands.ask({
      ...errand,
      prompt: `${prompt}\n\n## Your first try\n\n${describeRefusal(first)}`,
      task: { ...task, refusal: first.message },
    }).catch((error) => error instanceof DreamerUnavailable || options.signal?.aborted ? Promise.reject(error) : null);
    const second = result ? await submit(project, bench, result) : first;
    return second instanceof Refusal ? refused(second) : second;
  } finally {
    await worktree.remove();
  }
}

/** The agent's worktree, with the probe in it. It is on no branch, so a fix that fails leaves none. */
export async function openBench(
  { note, base, receipt }: Subject,
  options: Omit<WorktreeOptions, "commit" | "name">,
): Promise<Worktree> {
  const worktree = await openWorktree({ ...options, commit: base, name: benchName(note.id) });
  try {
    placeProbeFiles(worktree.path, receipt?.files ?? {}, true);
    return worktree;
  } catch (error) {
    await worktree.remove();
    throw error;
  }
}

export function benchName(id: string): string {
  return `fix-${id}`;
}

/** Judges what is in the worktree, and writes the branch where it passes. */
export async function submit(
  project: Project,
  { subject, judge, worktree, sandbox }: { subject: Subject; judge: FixJudge; worktree: Worktree } & SuiteOptions,
  result: Pick<DreamResult, "title" | "report"> & Partial<DreamResult>,
): Promise<Fix | Refusal> {
  try {
    const proof = await judge.judge(await worktree.snapshot());
    const ready = await writeFix(project, { subject, sandbox, proof }, result);
    return fixOf(subject.note, "accepted", { ...ready, checks: proof.checks });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (result.verdict !== "dead_end") return error;
    const why = shorten(oneLine(await redactText(project, result.report)), 400);
    return new Refusal(`${error.message} The agent gave up: ${why}`, error.output);
  }
}
