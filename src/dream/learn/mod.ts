/** `learn`: an agent draws notes from prose, and we check each one's quotation, anchor and probe. */
import { join } from "node:path";
import { UserError } from "../../errors.ts";
import { statOf } from "../../files.ts";
import { toDiscovery } from "../../notes/describe.ts";
import { findNote } from "../../notes/find.ts";
import type { Project } from "../../notes/project.ts";
import { prepare, type Prepared, preview } from "../../notes/write/draft.ts";
import type { Discovery } from "../../plugin/api.ts";
import { isRefusal } from "../archive/notes.ts";
import { redactBytes } from "../archive/redact.ts";
import type { Errands } from "../errand.ts";
import { plainPath } from "../evidence/files.ts";
import { openWorktree, sweepWorktrees, type Worktree } from "../machine/worktree.ts";
import { headToDreamOn } from "../plan/head.ts";
import { checkShape } from "../result.ts";
import { judgeClaims, type ProbeSetup, runProbe } from "../run/evidence.ts";
import { DreamResources } from "../run/resources.ts";
import { type Answer, answerSchema, type Dropped, type Lesson, promptFor, sift, taskFor } from "./answer.ts";
import type { Batch, Reading } from "./reading.ts";
import { fileProven, isKnown, storeLessons } from "./store.ts";

export interface LearnOptions {
  dryRun?: boolean;
  signal?: AbortSignal;
  /** For probes that nobody has approved. */
  requireSandbox?: boolean;
}

/** One run of `learn`. Each batch is stored as it is done, so a run that stops early loses only one. */
export class Learner {
  readonly discoveries: Discovery[] = [];
  readonly dropped: Dropped[] = [];

  constructor(private project: Project, private reading: Reading, private options: LearnOptions) {}

  /** Has the chosen agent read a batch, in a worktree of its own. */
  async ask(errands: Errands, batch: Batch): Promise<void> {
    await this.#inWorktree(errands.settings.agent, async (resources, setup) => {
      await this.#redactCopies(setup.worktree, batch);
      const answer = await errands.ask({
        worktree: setup.worktree,
        prompt: await promptFor(batch),
        task: taskFor(batch),
        schema: answerSchema,
        tryProbe: (anchor, probe, abandoned) => runProbe(setup, anchor, probe, abandoned),
      });
      await this.#keep(batch, answer as Answer, (lessons) => this.#prove(resources, setup, lessons));
    });
  }

  /** Takes the result of an agent that is already running, whose probes' files are in the user's checkout. */
  async take(batch: Batch, raw: unknown): Promise<void> {
    const checked = checkShape(answerSchema, raw, "The result");
    if ("problems" in checked) throw new UserError(`The result was not accepted: ${checked.problems.join(" ")}`);
    await this.#keep(batch, checked.result, (lessons) =>
      this.#inWorktree("interactive", (resources, setup) => {
        const worktree = { ...setup.worktree, path: this.project.shadow.root };
        return this.#prove(resources, { ...setup, worktree }, lessons);
      }));
  }

  async #keep(batch: Batch, answer: Answer, prove: (lessons: Lesson[]) => Promise<Lesson[]>): Promise<void> {
    const { project, options: { dryRun } } = this;
    const { lessons, dropped } = await sift(project, this.reading, answer);
    // An answer of which nothing can be used is the agent's failure, so that text stays unread.
    const read = lessons.length === 0 && dropped.length > 0 ? [] : batch.sentences;
    const notes = new Map<Lesson, Prepared>();
    for (const lesson of lessons) {
      const { anchor, text, labels, alsoInvolves } = lesson;
      const draft = { anchor, text, labels, alsoInvolves, status: "uncertain", source: "exploration" };
      try {
        const note = await prepare(project, { ...draft, via: "agent" });
        if (isKnown(project, note)) dropped.push({ anchor, text, reason: "The shadow has it, or has had it." });
        else notes.set(lesson, note);
      } catch (error) {
        if (!isRefusal(error)) throw error;
        dropped.push({ anchor, text, reason: error.message });
      }
    }
    for (const { anchor, text, reason } of dropped) project.warn(`Dropped a note on ${anchor} ("${text}"). ${reason}`);
    this.dropped.push(...dropped);
    const added = dryRun || notes.size + read.length === 0 ? [] : await storeLessons(project, notes, read);
    const probed = [...notes.keys()].filter(({ probe }) => probe);
    const proven = probed.length > 0 ? await prove(probed) : [];
    for (const [{ text, quotation }, note] of dryRun ? notes : []) {
      const status = proven.some((lesson) => lesson.text === text) ? "verified" : "uncertain";
      this.discoveries.push({ ...preview(note, note.draft), status, quotation });
    }
    for (const id of added) {
      const discovery = toDiscovery(await findNote(project, id));
      this.discoveries.push(discovery);
      await project.plugins.notify("afterRecord", discovery);
    }
  }

  async #prove(resources: DreamResources, setup: ProbeSetup, lessons: Lesson[]): Promise<Lesson[]> {
    // There is no experiment here, so every probe is of the user's code.
    const claims = lessons.map((lesson) => ({ ...lesson, probe: { ...lesson.probe!, on: "base" as const } }));
    const proven = (await judgeClaims(setup, claims)).flatMap(({ anchor, problem, receipt }, index) => {
      if (problem) this.project.warn(`A note on ${anchor} stays uncertain. ${problem}`);
      return problem ? [] : [{ ...claims[index], receipt }];
    });
    if (proven.length > 0 && !this.options.dryRun) await fileProven(resources, setup.base, setup.agent, proven);
    return proven;
  }

  async #inWorktree<T>(agent: string, work: (resources: DreamResources, setup: ProbeSetup) => Promise<T>): Promise<T> {
    const { project, options: { signal, requireSandbox } } = this;
    const { shadow: { root }, settings: { dream } } = project;
    const base = await headToDreamOn(project);
    await sweepWorktrees(root);
    await using resources = await DreamResources.open(project, {
      ...dream,
      ...requireSandbox && { sandbox: "required" },
    });
    using borrowed = resources.borrowJudge();
    const place = { root, commit: base, name: "learn", setupCommand: dream.setupCommand };
    const worktree = await openWorktree({ ...place, sandbox: resources.sandbox, signal });
    try {
      return await work(resources, { judge: borrowed.judge, worktree, base, agent, signal });
    } finally {
      await worktree.remove();
    }
  }

  /** An agent may open a committed document for itself, and loads `AGENTS.md` unasked. */
  async #redactCopies(worktree: Worktree, { documents }: Batch): Promise<void> {
    for (const { name } of documents) {
      const path = join(worktree.path, name);
      if (!plainPath(worktree.path, name) || !statOf(path)?.isFile) continue;
      Deno.writeFileSync(path, await redactBytes(this.project, Deno.readFileSync(path)));
    }
  }
}
