/** A campaign as a workflow. It decides with the local runner's own functions, and runs on any worker or coordinator. */
import {
  ActivityCancellationType,
  type ActivityFailure,
  ApplicationFailure,
  CancellationScope,
  condition,
  defineQuery,
  defineSignal,
  defineUpdate,
  isCancellation,
  proxyActivities,
  setHandler,
  sleep,
  TimeoutFailure,
} from "@temporalio/workflow";
import {
  CANCELLED,
  closingEvents,
  isOverTokens,
  type Limits,
  nextStep,
  reasonToStop,
  spareTask,
  type Stop,
} from "../../src/dream/campaign/schedule.ts";
import {
  applyEvent,
  type CampaignEvent,
  type DreamEnding,
  emptyState,
  runningDream,
  spendSince,
} from "../../src/dream/campaign/state.ts";
import type { PlannedTask } from "../../src/dream/plan/types.ts";
import { printAnchor } from "../../src/format/anchor.ts";
import {
  type Campaign,
  type Claim,
  type CoordinatorActivities,
  coordinatorQueue,
  type Extra,
  REMOTE_FAILURE,
  type Report,
  type Tally,
  type WorkerActivities,
  WORKFLOW_VERSION,
} from "./protocol.ts";

/** Dreams are queued only a little ahead of the workers, so that each is told what the earlier ones found. */
const QUEUED_AHEAD = 8;
/** On top of a dream's own time: for fetching, judging and pushing. */
const GRACE_MS = 5 * 60_000;
/** A token limit costs about this many signals, however large it is. */
const TOKEN_STEPS = 2000;
const REPORTS_AT_ONCE = 100;

export function campaign(input: Campaign): Promise<void> {
  // A plain error fails only this try, and Temporal gives the next one to another worker or to the coordinator.
  if ((input.version ?? 1) > WORKFLOW_VERSION) throw new Error("This campaign needs a later release of shadow-ls.");
  const runner = new Runner(input);
  CancellationScope.current().cancelRequested.catch(() => runner.cancel());
  // A cancelled campaign still waits for its workers to clear up, and lands what they finished.
  return CancellationScope.nonCancellable(() => runner.run());
}

interface Flight {
  task: PlannedTask;
  scope: CancellationScope;
  /** The tasks that its latest attempt has taken in. */
  extras: string[];
}

class Runner {
  #state = emptyState("", Date.now());
  #limits: Limits;
  #flights = new Map<string, Flight>();
  /** The dreams that a worker has started. The others are only queued, and the journal does not know of them. */
  #claimed = new Set<string>();
  #outbox: Report[] = [];
  #stop: Stop | typeof CANCELLED | null = null;
  #isClosed = false;
  #changes = 0;

  constructor(private input: Campaign) {
    this.#limits = { ...input.limits, deadline: Date.now() + input.timeMs };
    setHandler(defineUpdate<number | null, [Claim]>("claim"), (claim) => this.#claim(claim));
    setHandler(defineUpdate<Extra | null, [string]>("more"), (dream) => this.#more(dream));
    setHandler(defineSignal<[Tally]>("spent"), (tally) => this.#spent(tally));
    setHandler(defineQuery("isCancelled"), () => this.#stop === CANCELLED);
  }

  cancel(): void {
    this.#stop = CANCELLED;
    this.#review();
  }

  async run(): Promise<void> {
    const { plan, timeMs } = this.input;
    const limits = this.#limits;
    const state = this.#state;
    const reporting = this.#report();
    sleep(Math.max(1, timeMs)).then(() => this.#review());
    // Each file that mutate finds queued is one that a running dream cannot take in.
    const ahead = limits.count === null ? 1 : QUEUED_AHEAD;
    while (true) {
      const step = nextStep(plan, limits, state, Date.now());
      const seen = this.#changes;
      if ("stop" in step || (this.#stop && this.#flights.size === 0)) {
        const stop = "stop" in step && this.#stop !== CANCELLED ? step.stop : this.#stop!;
        this.#outbox.push(...closingEvents(plan, limits, state, stop));
        this.#isClosed = true;
        return await reporting;
      }
      const queued = [...this.#flights.keys()].filter((id) => !this.#claimed.has(id)).length;
      if ("start" in step && !this.#stop && queued < ahead) this.#dream(step.start);
      else await condition(() => this.#changes !== seen);
    }
  }

  /** Checks the budgets. Queued dreams end at any stop, and running ones at a limit. */
  #review(): void {
    const limits = this.#limits;
    const state = this.#state;
    const now = Date.now();
    const dreams = state.dreams.filter(({ id }) => this.#claimed.has(id));
    this.#stop ??= reasonToStop(1, limits, { ...state, dreams, taken: [...this.#claimed] }, now);
    const endsAll = this.#stop === CANCELLED || isOverTokens(limits, state) || now >= limits.deadline;
    for (const [id, { scope }] of this.#flights) if (endsAll || (this.#stop && !this.#claimed.has(id))) scope.cancel();
    this.#changes++;
  }

  #tell(event: CampaignEvent): void {
    applyEvent(this.#state, event, Date.now());
    this.#outbox.push(event);
  }

  async #dream(task: PlannedTask): Promise<void> {
    const { id } = task;
    const state = this.#state;
    const scope = new CancellationScope();
    const running = runningDream(task, this.input.plan);
    const flight = { task, scope, extras: [] };
    this.#flights.set(id, flight);
    applyEvent(state, { type: "began", dream: running }, Date.now());
    let ending = await scope.run(() => this.#assign(task)).catch((error) => this.#lost(task, error));
    this.#flights.delete(id);
    if (this.#claimed.has(id) && (!ending || ending.dream.outcome !== "finished" && scope.consideredCancelled)) {
      ending = this.#cutShort(task, ending);
    }
    if (ending) this.#tell({ type: "ended", ...ending });
    else {
      state.dreams = state.dreams.filter((dream) => dream.id !== id);
      this.#putBack([id]);
    }
    this.#review();
  }

  async #assign(task: PlannedTask): Promise<DreamEnding | null> {
    const { plan: { namespace, branch }, source, terms } = this.input;
    const { dreamMs, maxTokens } = this.#limits;
    const { dream } = proxyActivities<WorkerActivities>({
      activityId: task.id,
      startToCloseTimeout: dreamMs + GRACE_MS,
      heartbeatTimeout: "30s",
      cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
      retry: { maximumAttempts: 4 },
    });
    const known = await this.#brief(task);
    const tokenStep = maxTokens && Math.ceil(maxTokens / TOKEN_STEPS);
    return await dream({
      namespace,
      branch,
      source,
      task,
      known,
      tokenStep,
      publishSecurity: terms.publishSecurity ?? false,
    });
  }

  /** A campaign does not wait for a coordinator that is away. */
  #brief(task: PlannedTask): Promise<Extra["known"]> {
    const { terms } = this.input;
    const { brief } = proxyActivities<CoordinatorActivities>({
      taskQueue: coordinatorQueue(terms.id),
      scheduleToStartTimeout: "5s",
      startToCloseTimeout: "20s",
      cancellationType: ActivityCancellationType.TRY_CANCEL,
      retry: { maximumAttempts: 1 },
    });
    return brief(terms, task).catch((error) => isCancellation(error) ? Promise.reject(error) : null);
  }

  /** The ending of a dream whose worker reported none. */
  #lost(task: PlannedTask, error: ActivityFailure): DreamEnding | null {
    if (isCancellation(error)) return null;
    const { cause = error } = error;
    const problem = cause instanceof TimeoutFailure ? "Its workers stopped answering." : cause.message;
    const fatal = cause instanceof ApplicationFailure && cause.type === REMOTE_FAILURE;
    return { dream: { ...this.#soFar(task), outcome: "failed", problem }, fatal };
  }

  /** Gives a stopped dream its reason, since a worker is not told why its activity is cancelled. */
  #cutShort(task: PlannedTask, ending: DreamEnding | null): DreamEnding {
    const dream = ending?.dream ?? this.#soFar(task);
    if (this.#stop === CANCELLED) return { dream: { ...dream, outcome: "cancelled", problem: "It was cancelled." } };
    if (ending && dream.outcome === "failed") return ending;
    const isOver = isOverTokens(this.#limits, this.#state);
    const problem = isOver ? "The token limit was reached." : "Its time was up before it gave a result.";
    return { dream: { ...dream, outcome: "timeout", problem } };
  }

  #soFar(task: PlannedTask): DreamEnding["dream"] {
    const { spend } = this.#state.dreams.find(({ id }) => id === task.id)!;
    return { ...runningDream(task, this.input.plan), branch: null, spend };
  }

  #putBack(tasks: string[]): void {
    this.#state.taken = this.#state.taken.filter((id) => !tasks.includes(id));
  }

  #claim({ dream: id, worker, agent }: Claim): number | null {
    this.#review();
    const flight = this.#flights.get(id);
    if (!flight || this.#stop) return null;
    const { task, extras } = flight;
    const dream = { ...runningDream(task, this.input.plan), worker };
    if (this.#claimed.size === 0) this.#outbox.push({ type: "agent", agent });
    const line = this.#claimed.has(id) ? "Once more" : `${task.category} on ${dream.target}. ${task.reason} Taken`;
    this.#outbox.push({ type: "said", dream: id, line: `${line} by ${worker}, whose output has the rest.` });
    this.#putBack(extras.splice(0));
    this.#claimed.add(id);
    this.#tell({ type: "began", dream });
    return Math.min(this.#limits.dreamMs, this.#limits.deadline - Date.now());
  }

  async #more(dream: string): Promise<Extra | null> {
    const flight = this.#flights.get(dream);
    const task = spareTask(this.input.plan, this.#limits, this.#state, Date.now());
    if (!flight || !task || this.#stop) return null;
    flight.extras.push(task.id);
    this.#tell({ type: "took", dream, task: task.id, target: printAnchor(task.target) });
    return { task, known: await this.#brief(task) };
  }

  /** The journal learns of spend from heartbeats, which cost no history. */
  #spent({ dream, spend }: Tally): void {
    const more = spendSince(this.#state, dream, spend);
    if (more) applyEvent(this.#state, { type: "spent", dream, spend: more }, Date.now());
    this.#review();
  }

  /** Reports wait here for as long as the coordinator is away. */
  async #report(): Promise<void> {
    const { terms } = this.input;
    const { record } = proxyActivities<CoordinatorActivities>({
      taskQueue: coordinatorQueue(terms.id),
      startToCloseTimeout: "1h",
      heartbeatTimeout: "10s",
      retry: { maximumInterval: "10s" },
    });
    while (!this.#isClosed || this.#outbox.length > 0) {
      await condition(() => this.#outbox.length > 0);
      await record(terms, this.#outbox.splice(0, REPORTS_AT_ONCE));
    }
  }
}
