/** The activity: fetch, dream as the local runner does, and push. The first push of a dream's branch is the one that counts. */
import { setTimeout as pause } from "node:timers/promises";
import { z } from "zod";
import { listDreams } from "../../src/dream/archive/list.ts";
import { branchOf, isNamespace } from "../../src/dream/archive/namespace.ts";
import { isDueToLand } from "../../src/dream/campaign/schedule.ts";
import { addSpend, type DreamEnding, NO_SPEND, runningDream } from "../../src/dream/campaign/state.ts";
import { takeBranch } from "../../src/dream/campaign/taken.ts";
import { leadsFor } from "../../src/dream/plan/leads.ts";
import { backgroundOf } from "../../src/dream/plan/mod.ts";
import { pushDream } from "../../src/dream/reconcile/mod.ts";
import { dropBranch } from "../../src/dream/run/checkout.ts";
import { runDream, type Watch } from "../../src/dream/run/dream.ts";
import type { DreamResources } from "../../src/dream/run/resources.ts";
import type { Dreamer } from "../../src/dream/types.ts";
import { messageOf } from "../../src/errors.ts";
import { isDreamId } from "../../src/format/dream_index.ts";
import { isSafePath } from "../../src/format/paths.ts";
import { isObjectId } from "../../src/git/run.ts";
import { discreetEnding } from "./discretion.ts";
import { beatAtCancel, keepBeating } from "./heartbeat.ts";
import { type Assignment, type Claim, type Extra, REMOTE_FAILURE, type Tally } from "./protocol.ts";
import type { Remote } from "./remote.ts";
import { ApplicationFailure, type Client, Context } from "./sdk.ts";
import { PROCESS_NAME, promptly } from "./server.ts";

/** The worker's own state, which each of its dreams uses. */
export interface WorkerState {
  resources: DreamResources;
  dreamer: Dreamer;
  remote: Remote;
  client: Client;
  publishSecurity: boolean;
  log(dream: string, line: string): void;
}

const SIGNAL_GAP_MS = 250;

/** The values that reach git or the file system. */
const taskSchema = z.object({
  id: z.string().refine(isDreamId),
  parent: z.string().refine(isDreamId).nullable(),
  base: z.string().refine(isObjectId),
  target: z.object({ file: z.string().refine(isSafePath) }),
});
const assignmentSchema = z.object({
  namespace: z.string().refine(isNamespace),
  source: z.string().regex(/^[^\s:*?[\\^~]+$/),
  task: taskSchema,
});

export function checkAssignment(assignment: Assignment): void {
  const [issue] = assignmentSchema.safeParse(assignment).error?.issues ?? [];
  if (issue) throw ApplicationFailure.nonRetryable(`Worker ${PROCESS_NAME} refuses its ${issue.path.join(".")}.`);
}

export class Attempt {
  #context = Context.current();
  #workflow;
  #branch: string;
  /** Earlier attempts have spent from the same budget. */
  #tally: Tally;

  constructor(private worker: WorkerState, private assignment: Assignment) {
    const { namespace, task: { id } } = assignment;
    const { info } = this.#context;
    this.#workflow = worker.client.workflow.getHandle(info.workflowExecution!.workflowId);
    this.#branch = branchOf(namespace, id);
    this.#tally = info.heartbeatDetails ?? { dream: id, spend: NO_SPEND };
  }

  /** Null where the campaign starts no more dreams. It throws where another attempt should be made. */
  async run(): Promise<DreamEnding | null> {
    using _ = keepBeating(() => this.#tally);
    using __ = beatAtCancel(this.worker.client, () => this.#tally);
    const { project } = this.worker.resources;
    const { info, cancellationSignal } = this.#context;
    using taken = await takeBranch(project.shadow, this.#branch, cancellationSignal);
    let ending = info.attempt > 1 ? await this.#adopt() : null;
    if (!ending) {
      ending = taken.isFinished ? await this.#readBack() : await this.#dream();
      if (ending?.dream.outcome === "finished") ending = await this.#deliver(ending);
    }
    if (!ending) return null;
    const spend = this.#tally.spend.tokens > 0 ? this.#tally.spend : ending.dream.spend;
    return await discreetEnding(project, { ...ending, dream: { ...ending.dream, spend } }, PROCESS_NAME);
  }

  async #dream(): Promise<DreamEnding | null> {
    const { resources, dreamer, log } = this.worker;
    const { task, namespace, branch } = this.assignment;
    const claim: Claim = { dream: task.id, worker: PROCESS_NAME, agent: resources.settings.agent };
    const timeMs = await this.#workflow.executeUpdate<number | null, [Claim]>("claim", { args: [claim] });
    if (timeMs === null) return null;
    const running = runningDream(task, this.assignment);
    log(task.id, `${task.category} on ${running.target}. ${task.reason}`);
    await this.#fetchCode();
    // Leads are read from this clone, so that no diff enters the workflow's history.
    const known = this.assignment.known
      ? { ...this.assignment.known, leads: await leadsFor(resources.project, task) }
      : await backgroundOf(resources.project, task);
    const order = { namespace, branch, task: { ...task, known }, timeMs };
    const ending = await runDream(resources, dreamer, order, this.#watch());
    const { outcome, problem, title } = ending.dream;
    log(task.id, `${ending.skipped ? "skipped" : outcome}: ${problem ?? title}`);
    if (outcome !== "finished" && this.#isInterrupted()) {
      throw ApplicationFailure.retryable(`Worker ${PROCESS_NAME} was stopped.`);
    }
    return ending;
  }

  /** The worker is leaving, or Temporal has given up on this attempt. */
  #isInterrupted(): boolean {
    return this.#context.cancellationSignal.aborted && !this.#context.cancellationDetails?.cancelRequested;
  }

  /** A commit that is only in this clone will not do: the dream's branch would publish it. */
  async #fetchCode(): Promise<void> {
    const { remote } = this.worker;
    const { task: { base, parent }, source, namespace } = this.assignment;
    const isPublished = async () => (await remote.branchesWith(base)).length > 0;
    const isHere = await isPublished();
    // A child's result names all its ancestors' patches.
    const wanted = [...isHere ? [] : [source], ...parent ? [branchOf(namespace, "*")] : []];
    await this.#overRemote("fetch from", () => remote.fetch(wanted, this.#context.cancellationSignal));
    if (isHere || await isPublished()) return;
    throw ApplicationFailure.nonRetryable(
      `The remote of worker ${PROCESS_NAME} has no commit ${base} on ${source}.`,
      REMOTE_FAILURE,
    );
  }

  #watch(): Watch {
    const { resources: { project }, log } = this.worker;
    const { task: { id }, tokenStep } = this.assignment;
    const workflow = this.#workflow;
    const stopped = this.#context.cancellationSignal;
    const cancel = new AbortController();
    // The dreamer stops at once. At a budget, a result that it has given is still judged.
    const askWhy = async () => {
      if (this.#isInterrupted() || await promptly(workflow.query("isCancelled")).catch(() => true)) cancel.abort();
    };
    stopped.aborted ? cancel.abort() : stopped.addEventListener("abort", askWhy);
    const began = Date.now();
    let told = 0;
    let telling = Promise.resolve();
    let firstMs: number | undefined;
    // One signal at a time, each with the total: a flood of them would hold up the workflow that is to stop us.
    const tellSpend = async () => {
      if (tokenStep === null || this.#tally.spend.tokens - told < tokenStep || stopped.aborted) return;
      told = this.#tally.spend.tokens;
      await workflow.signal("spent", this.#tally).catch(() => {});
      await pause(SIGNAL_GAP_MS);
    };
    return {
      overBudget: stopped,
      cancelled: cancel.signal,
      log: (line) => log(id, line),
      spend: (more) => {
        this.#tally = { dream: id, spend: addSpend(this.#tally.spend, more) };
        telling = telling.then(tellSpend);
      },
      async nextTarget() {
        if (isDueToLand(Date.now() - began, firstMs ??= Date.now() - began)) return null;
        const extra = await workflow.executeUpdate<Extra | null, [string]>("more", { args: [id] }).catch(() => null);
        if (!extra || !taskSchema.safeParse(extra.task).success) return null;
        return { ...extra.task, known: extra.known ?? await backgroundOf(project, extra.task) };
      },
    };
  }

  /** A branch that cannot be pushed stays, and the next attempt in this clone pushes it without dreaming again. */
  async #deliver(ending: DreamEnding): Promise<DreamEnding> {
    const { resources: { project }, log } = this.worker;
    const branch = this.#branch;
    const publishSecurity = this.worker.publishSecurity || this.assignment.publishSecurity;
    const pushing = () => pushDream(project, branch, { publishSecurity, remote: this.worker.remote.name });
    const push = await this.#overRemote("push to", pushing)
      .catch(async (error) => await this.#adopt() ?? Promise.reject(error));
    if ("dream" in push) return push;
    if (push.pushed) return await dropBranch(project, branch), ending;
    log(ending.dream.id, `Its security note holds a working exploit, so ${branch} stays in this clone.`);
    return { ...ending, dream: { ...ending.dream, heldIn: project.shadow.root } };
  }

  /** The result of an earlier attempt that pushed its branch and died before it reported. */
  async #adopt(): Promise<DreamEnding | null> {
    const { remote, resources: { project } } = this.worker;
    const branch = this.#branch;
    if (!(await this.#overRemote("reach", () => remote.tips(branch))).has(branch)) return null;
    await this.#overRemote("fetch from", () => remote.fetch([branch]));
    await dropBranch(project, branch);
    return await this.#readBack();
  }

  async #readBack(): Promise<DreamEnding> {
    const { task } = this.assignment;
    const found = (await listDreams(this.worker.resources.project)).find(({ id }) => id === task.id);
    if (!found) throw ApplicationFailure.nonRetryable(`${this.#branch} exists already, and holds no dream.`);
    const { verdict, spend } = found;
    return {
      dream: { ...runningDream(task, this.assignment), outcome: "finished", verdict, spend: spend ?? NO_SPEND },
    };
  }

  /** Git's own words stay here, since they can quote an address with a token in it. */
  #overRemote<T>(verb: string, work: () => Promise<T>): Promise<T> {
    return work().catch((error) => {
      this.worker.log(this.assignment.task.id, messageOf(error));
      const message = `Worker ${PROCESS_NAME} cannot ${verb} its git remote; its output says why.`;
      throw ApplicationFailure.retryable(message, REMOTE_FAILURE);
    });
  }
}
