/**
 * A fix by an agent that is already running: it starts the fix, works in the worktree, and finishes it. What is under way
 * is kept in the git directory that all worktrees share, so that a command finds it from within the worktree too.
 */
import { UserError } from "../../errors.ts";
import { readIfThere, statOf, writeAtomically } from "../../files.ts";
import { findNote } from "../../notes/find.ts";
import type { Note } from "../../notes/freshness/assess.ts";
import { openProject, type Project } from "../../notes/project.ts";
import { Shadow } from "../../store/shadow.ts";
import type { DrivenOptions } from "../campaign/driven.ts";
import { openSandbox } from "../machine/sandbox.ts";
import { reopenWorktree, sweepWorktrees } from "../machine/worktree.ts";
import { headToDreamOn } from "../plan/head.ts";
import { FixJudge, Refusal } from "./judge.ts";
import { briefFor, describeRefusal } from "./prompt.ts";
import { benchName, FINISH_FIX, type Fix, fixOf, openBench, submit } from "./run.ts";
import { subjectOf } from "./subject.ts";
import type { SuiteOptions } from "./suite.ts";

interface Started {
  /** The shadow's root in the user's checkout. */
  root: string;
  base: string;
  /** The user's own, if any. */
  testCommand?: string;
  alongside: string[];
  wasRefused: boolean;
}

export interface StartedFix {
  id: string;
  /** The folder to work in. */
  worktree: string;
  /** Variables that point the project's tools at the worktree's code, not the user's. */
  env: Record<string, string>;
  task: object;
  prompt: string;
}

function pathOf({ git }: Shadow, id: string): string {
  return `${git?.commonDir}/shadow-ls/fixing/${id}`;
}

function readStarted(shadow: Shadow, id: string): Started | null {
  return JSON.parse(shadow.git && /^[0-9a-z]{12}$/.test(id) && readIfThere(pathOf(shadow, id)) || "null");
}

/** The ids of this shadow's notes whose fix is under way. */
export function startedFixes(shadow: Shadow): string[] {
  const entries = shadow.git && statOf(pathOf(shadow, "")) ? [...Deno.readDirSync(pathOf(shadow, ""))] : [];
  return entries.map(({ name }) => name).filter((id) => readStarted(shadow, id)?.root === shadow.root).sort();
}

/** Makes the worktree, which stays until the fix is finished or cancelled. One that is there already is given again. */
export async function startFix(
  project: Project,
  note: Note,
  { alongside = [], answerBy, ...driven }: DrivenOptions & { alongside?: string[]; answerBy: "cli" | "tools" },
): Promise<StartedFix> {
  const { shadow, shadow: { root }, settings: { dream: { testCommand } } } = project;
  const { id } = note;
  const head = await headToDreamOn(project);
  await sweepWorktrees(root);
  const kept = await reopenWorktree({ root, name: benchName(id) });
  const earlier = kept && readStarted(shadow, id);
  const started = earlier
    ? { ...earlier, alongside: [...earlier.alongside, ...alongside] }
    : { root, base: head, testCommand, alongside, wasRefused: false };
  const subject = await subjectOf(project, note, started.base, started.alongside);
  const options = await suiteOptions(project, started, driven);
  await using judge = await FixJudge.open(project, subject, options);
  if (!earlier) await judge.checkStart();
  const { prompt, task } = await briefFor(project, subject, judge.testCommand);
  const { path: worktree, env } = kept ?? await openBench(subject, { ...options, keep: true });
  writeAtomically(pathOf(shadow, id), JSON.stringify(started));
  const handIn = answerBy === "tools"
    ? `call the MCP tool \`${FINISH_FIX}\` with the id \`${id}\`, your title and your report.`
    : `run this, which judges the change:\n\n    shadow-ls fix finish ${id} --title TITLE --report TEXT\n\nTo give up, run \`shadow-ls fix cancel ${id}\`.`;
  const answering =
    `## How to answer\n\nWork in the worktree, and not in the user's checkout. When you are done, ${handIn}`;
  return { id, worktree, env, task, prompt: `${prompt}\n\n${answering}\n` };
}

/** After a first refusal the fix stays open, and `again` is what to tell the agent. */
export async function finishFix(
  project: Project,
  id: string,
  result: { title: string; report: string },
  driven: DrivenOptions,
): Promise<{ fix: Fix; again: string | null }> {
  const started = readStarted(project.shadow, id);
  const worktree = started && await reopenWorktree({ root: started.root, name: benchName(id) });
  if (!worktree) throw notStarted(id);
  const { layers: { overrides }, warn } = project;
  const isHome = started.root === project.shadow.root;
  const home = isHome ? project : await openProject(new Shadow(started.root), { overrides, warn });
  try {
    const note = await findNote(home, id);
    const subject = await subjectOf(home, note, started.base, started.alongside);
    const options = await suiteOptions(home, started, driven);
    await using judge = await FixJudge.open(home, subject, options);
    const judged = await submit(home, { subject, judge, worktree, ...options }, result);
    const fix = judged instanceof Refusal ? fixOf(note, "refused", { problem: judged.message }) : judged;
    if (judged instanceof Refusal && !started.wasRefused) {
      writeAtomically(pathOf(home.shadow, id), JSON.stringify({ ...started, wasRefused: true }));
      return { fix, again: describeRefusal(judged) };
    }
    await cancelFix(home, id);
    return { fix, again: null };
  } finally {
    if (!isHome) await home.close();
  }
}

/** Drops a started fix, with its worktree. */
export async function cancelFix({ shadow }: Project, id: string): Promise<void> {
  const started = readStarted(shadow, id);
  if (!started) throw notStarted(id);
  await (await reopenWorktree({ root: started.root, name: benchName(id) }))?.remove();
  Deno.removeSync(pathOf(shadow, id));
}

function notStarted(id: string): UserError {
  return new UserError(`No fix of ${JSON.stringify(id)} is under way; start one with \`shadow-ls fix start ID\`.`);
}

async function suiteOptions(
  { settings: { dream }, warn }: Project,
  { root, testCommand }: Started,
  { requireSandbox, signal }: DrivenOptions,
): Promise<SuiteOptions> {
  const sandbox = await openSandbox(requireSandbox ? "required" : dream.sandbox, warn);
  return { root, sandbox, setupCommand: dream.setupCommand, testCommand, signal };
}
