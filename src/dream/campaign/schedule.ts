/** What a campaign does next. Pure: the local runner and any other coordinator decide alike. */
import { printAnchor } from "../../format/anchor.ts";
import type { Plan, PlannedTask } from "../plan/types.ts";
import type { CampaignEvent, CampaignState } from "./state.ts";

export interface Limits {
  /** Null to go on until the time is up, or no target is left. */
  count: number | null;
  parallel: number;
  /** As `Date.now()` counts. */
  deadline: number;
  dreamMs: number;
  maxTokens: number | null;
}

export interface Stop {
  status: "finished" | "stopped" | "failed";
  reason: string | null;
}

export type Step = { start: PlannedTask; deadline: number } | { wait: true } | { stop: Stop };

/** With less than this share of a dream's time left, a new one would only be cut off. */
const WORTH_STARTING = 0.1;
/** Without a count, nothing else would end a run of failures. */
const MOST_FAILURES = 3;
const LANDING_EVERY_MS = 60_000;
const SET_UP_SHARE = 0.15;

export const CANCELLED = { status: "cancelled", reason: "The campaign was cancelled." } as const;

/** `wait` is until a running dream has ended. `stop` comes only when none is running. */
export function nextStep(plan: Plan, limits: Limits, state: CampaignState, now: number): Step {
  const running = state.dreams.filter(({ outcome }) => outcome === "running").map(({ id }) => id);
  const pending = pendingTasks(plan, limits, state);
  const stop = reasonToStop(pending.length, limits, state, now);
  if (stop) return running.length > 0 ? { wait: true } : { stop };
  const unsettled = new Set([...running, ...pending.map(({ id }) => id)]);
  const ready = pending.find(({ parent }) => parent === null || !unsettled.has(parent));
  if (running.length >= limits.parallel || (!ready && running.length > 0)) return { wait: true };
  // Tasks that wait for each other start without their parents.
  const start = withLiveParent(ready ?? pending[0], plan, state);
  return { start, deadline: Math.min(limits.deadline, now + limits.dreamMs) };
}

/** The task whose target a running dream may take into its own work. With a count, each task is a dream of its own. */
export function spareTask(plan: Plan, limits: Limits, state: CampaignState, now: number): PlannedTask | null {
  if (limits.count !== null || now >= limits.deadline || state.fatal) return null;
  return pendingTasks(plan, limits, state)[0] ?? null;
}

/**
 * Whether a dream that takes many targets should hand in its results, so that they land while the campaign goes on and
 * a cancel loses little. `firstMs` is how long its first target took, with the set-up that a new dream would repeat.
 */
export function isDueToLand(runningMs: number, firstMs: number): boolean {
  return runningMs > Math.max(LANDING_EVERY_MS, firstMs / SET_UP_SHARE);
}

export function isOverTokens({ maxTokens }: Limits, { spend }: CampaignState): boolean {
  return maxTokens !== null && spend.tokens >= maxTokens;
}

/** The events that end a campaign: what was never started, and why. */
export function closingEvents(
  plan: Plan,
  limits: Limits,
  state: CampaignState,
  { status, reason }: Stop | typeof CANCELLED,
): CampaignEvent[] {
  const left = pendingTasks(plan, limits, state);
  const why = `Not started. ${status === "failed" ? "It would have failed alike." : reason}`;
  const skipped = limits.count === null && left.length > 1
    ? [{ target: `${left.length} more files`, reason: why }]
    : left.map(({ target }) => ({ target: printAnchor(target), reason: why }));
  return [...skipped.map((each) => ({ type: "skipped" as const, ...each })), { type: "closed", status, reason }];
}

/** A skipped target leaves no dream, so the plan's next task takes its place in the count. */
function pendingTasks({ tasks }: Plan, { count }: Limits, state: CampaignState): PlannedTask[] {
  const taken = new Set(state.taken);
  const left = tasks.filter(({ id }) => !taken.has(id));
  return count === null ? left : left.slice(0, Math.max(0, count - state.dreams.length));
}

export function reasonToStop(pending: number, limits: Limits, state: CampaignState, now: number): Stop | null {
  if (state.fatal) return { status: "failed", reason: state.fatal };
  if (isOverTokens(limits, state)) {
    return { status: "stopped", reason: `The limit of ${limits.maxTokens} tokens was reached.` };
  }
  if (pending === 0) return { status: "finished", reason: null };
  const needed = state.taken.length > 0 ? limits.dreamMs * WORTH_STARTING : 0;
  if (limits.deadline - now <= needed) return { status: "stopped", reason: "The campaign's time was up." };
  const failures = state.dreams.slice(-MOST_FAILURES).filter(({ outcome }) => outcome === "failed");
  if (limits.count === null && failures.length === MOST_FAILURES) {
    return { status: "failed", reason: `${MOST_FAILURES} dreams in a row failed.` };
  }
  return null;
}

/** A task whose parent gave no useful branch starts from the user's code instead. */
function withLiveParent(task: PlannedTask, plan: Plan, state: CampaignState): PlannedTask {
  if (!plan.tasks.some(({ id }) => id === task.parent)) return task;
  const parent = state.dreams.find(({ id }) => id === task.parent);
  if (parent?.outcome === "finished" && parent.verdict === "useful" && !parent.heldIn) return task;
  return withoutParent(task, plan, parent?.heldIn ? "is not on the remote" : "came to nothing");
}

export function withoutParent(task: PlannedTask, { base }: Plan, fate: string): PlannedTask {
  return { ...task, parent: null, base, reason: `An earlier dream here ${fate}; try another way.` };
}
