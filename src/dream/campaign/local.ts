/** Runs a campaign on this machine. */
import { messageOf } from "../../errors.ts";
import { printAnchor } from "../../format/anchor.ts";
import type { Project } from "../../notes/project.ts";
import { openDreamer } from "../dreamers/open.ts";
import { backgroundOf, type PlannedTask } from "../plan/mod.ts";
import { runDream, type Watch } from "../run/dream.ts";
import { DreamResources } from "../run/resources.ts";
import type { Dreamer } from "../types.ts";
import type { Journal } from "./journal.ts";
import { landDream } from "./land.ts";
import { type CampaignRequest, settingsFor } from "./request.ts";
import { CANCELLED, closingEvents, isDueToLand, isOverTokens, nextStep, spareTask, type Stop } from "./schedule.ts";
import { type CampaignEvent, type DreamEnding, type DreamSummary, runningDream } from "./state.ts";
import { notifyPlugins, planCampaign, type Planned, warnOfAwaitedTrust } from "./steps.ts";
import { tidy } from "./tidy.ts";

/** Tells the journal all that happens, and closes it. It rejects only where the campaign could not be planned. */
export async function runCampaign(project: Project, request: CampaignRequest, journal: Journal): Promise<void> {
  try {
    // The closing event is written after the clean-up, so that whoever waits for it finds no worktree left.
    for (const event of await prepareAndRun(journal.takeWarningsOf(project), request, journal)) journal.write(event);
  } catch (error) {
    journal.write({ type: "closed", status: "failed", reason: messageOf(error) });
    throw error;
  }
}

async function prepareAndRun(project: Project, request: CampaignRequest, journal: Journal): Promise<CampaignEvent[]> {
  const settings = settingsFor(project, request);
  warnOfAwaitedTrust(project);
  await tidy(project);
  await using resources = await DreamResources.open(project, settings);
  const dreamer = await openDreamer(project, settings);
  try {
    const accepts = dreamer.accepts?.bind(dreamer);
    const planned = await planCampaign(project, request, { startedAt: journal.state.startedAt, accepts });
    journal.write(planned.event);
    const stop = await new Runner(resources, dreamer, journal, planned, request).run();
    return closingEvents(planned.plan, planned.limits, journal.state, stop);
  } finally {
    await dreamer.close?.();
  }
}

class Runner {
  #overBudget = new AbortController();
  /** Dreams land one at a time, while the next ones run. */
  #landings: Promise<void> = Promise.resolve();

  constructor(
    private resources: DreamResources,
    private dreamer: Dreamer,
    private journal: Journal,
    private planned: Planned,
    private request: CampaignRequest,
  ) {}

  async run(): Promise<Stop | typeof CANCELLED> {
    const { journal, planned: { plan, limits } } = this;
    const running = new Set<Promise<unknown>>();
    try {
      while (!journal.cancelled.aborted) {
        const step = nextStep(plan, limits, journal.state, Date.now());
        if ("stop" in step) return step.stop;
        if ("wait" in step) await Promise.race(running);
        else {
          const dream = this.#dream(step.start, step.deadline).finally(() => running.delete(dream));
          running.add(dream);
        }
      }
      return CANCELLED;
    } finally {
      await Promise.allSettled(running);
      await this.#landings;
      // The user may be back on their branch by now.
      for (const dream of journal.state.dreams) if (dream.landing?.reason) await this.#land(dream);
    }
  }

  async #dream(task: PlannedTask, deadline: number): Promise<void> {
    const { resources, dreamer, journal, planned: { plan } } = this;
    const { project } = resources;
    const running = runningDream(task, plan);
    journal.write({ type: "began", dream: running });
    journal.log(task.id, `${task.category} on ${running.target}. ${task.reason}`);
    // Read only now, so that it holds the notes of this campaign's earlier dreams.
    const ending = await backgroundOf(project, task).then(
      (known) => {
        const order = { ...plan, task: { ...task, known }, timeMs: deadline - Date.now() };
        return runDream(resources, dreamer, order, this.#watch(task.id));
      },
      (error): DreamEnding => ({ dream: { ...running, outcome: "failed", branch: null, problem: messageOf(error) } }),
    );
    const { dream } = ending;
    journal.write({ type: "ended", ...ending });
    journal.log(task.id, `${ending.skipped ? "skipped" : dream.outcome}: ${dream.problem ?? dream.title}`);
    this.#landings = this.#landings.then(async () => {
      if (dream.outcome === "finished") await this.#land(dream);
      if (!ending.skipped) await notifyPlugins(project, dream);
    });
  }

  async #land(dream: DreamSummary): Promise<void> {
    const landing = await landDream(this.resources.project, this.planned.plan, dream, this.request);
    this.journal.write({ type: "landed", dream: dream.id, landing });
  }

  #watch(id: string): Watch {
    const { resources: { project }, journal, planned: { plan, limits } } = this;
    const began = Date.now();
    let firstMs: number | undefined;
    return {
      cancelled: journal.cancelled,
      overBudget: this.#overBudget.signal,
      log: (line) => journal.log(id, line),
      spend: (spend) => {
        journal.write({ type: "spent", dream: id, spend });
        if (isOverTokens(limits, journal.state)) this.#overBudget.abort();
      },
      async nextTarget() {
        const task = spareTask(plan, limits, journal.state, Date.now());
        if (!task || isDueToLand(Date.now() - began, firstMs ??= Date.now() - began)) return null;
        journal.write({ type: "took", dream: id, task: task.id, target: printAnchor(task.target) });
        return { ...task, known: await backgroundOf(project, task) };
      },
    };
  }
}
