/** What a campaign's journal says, and the state that it adds up to. Pure, so that any coordinator can use it. */
import { printAnchor } from "../../format/anchor.ts";
import { branchOf } from "../../format/dream_branch.ts";
import type { DreamCategory, Status, Verdict } from "../../format/vocabulary.ts";
import type { Plan, PlannedTask, Skipped } from "../plan/types.ts";
import type { Spend } from "../types.ts";

export const JOURNAL_VERSION = 1;

/** A note that a dream brought back. */
export interface Learned {
  anchor: string;
  text: string;
  status: Status;
  labels: string[];
  /** Why it is only `uncertain`. */
  problem?: string;
}

export interface DreamSummary {
  id: string;
  /** Null where it left none. */
  branch: string | null;
  parent: string | null;
  category: DreamCategory;
  title: string | null;
  verdict: Verdict | null;
  /** `timeout` stands for either budget, time or tokens. */
  outcome: "running" | "finished" | "failed" | "timeout" | "cancelled";
  target: string;
  /** Why it did not finish. */
  problem: string | null;
  discoveries: Learned[];
  spend: Spend;
  durationMs: number;
  /** The worker that took it, in a campaign on Temporal. */
  worker?: string;
  /** The clone on that worker in which a security note keeps it. */
  heldIn?: string;
}

/** Where a campaign's workflow is. */
export interface TemporalPlace {
  address: string;
  namespace: string;
  taskQueue: string;
}

/** How one task went. With `skipped` there was nothing to try; with `fatal`, every later dream would fail alike. */
export interface DreamEnding {
  dream: DreamSummary;
  skipped?: boolean;
  fatal?: boolean;
  /** Those targets of a finished dream on which nothing could be tried. */
  passedOver?: Skipped[];
}

/** What became of a finished dream's results. */
export interface Landing {
  merged: boolean;
  /** Why they wait. */
  reason?: string;
  pushed?: boolean;
}

/** `stopped` is at a budget; `failed` is at a cause that the user must mend; `dead` is killed before it closed its journal. */
export type CampaignStatus = "running" | "finished" | "stopped" | "failed" | "cancelled" | "dead";

export type CampaignEvent =
  | { type: "opened"; agent: string; scope: string | null; since?: string }
  | { type: "planned"; base: string; total: number; deadline: number; skipped: Skipped[] }
  | { type: "handed"; temporal: TemporalPlace }
  | { type: "began"; dream: DreamSummary }
  /** A dream took the target of another task into its own work. */
  | { type: "took"; dream: string; task: string; target: string }
  | { type: "spent"; dream: string; spend: Spend }
  | { type: "ended" } & DreamEnding
  | { type: "landed"; dream: string; landing: Landing }
  | { type: "skipped" } & Skipped
  | { type: "warned"; message: string }
  | { type: "closed"; status: Exclude<CampaignStatus, "running">; reason: string | null };

export interface DreamState extends DreamSummary {
  /** All that it has looked at, its own target first. */
  targets: string[];
  landing: Landing | null;
}

export interface CampaignState {
  id: string;
  agent: string;
  scope: string | null;
  /** The revision whose changes it is about, if any. */
  since?: string;
  status: CampaignStatus;
  /** Why it ended early. */
  reason: string | null;
  /** As `Date.now()` counts. */
  startedAt: number;
  updatedAt: number;
  /** These three are null while it is being planned. */
  deadline: number | null;
  base: string | null;
  total: number | null;
  /** The ids of the tasks that have been handed out. */
  taken: string[];
  dreams: DreamState[];
  skipped: Skipped[];
  warnings: string[];
  spend: Spend;
  /** The cause that would fail every later dream. */
  fatal: string | null;
  temporal?: TemporalPlace;
}

export const NO_SPEND: Spend = { tokens: 0, costUsd: null };

export function addSpend(a: Spend, b: Spend): Spend {
  const costUsd = a.costUsd === null && b.costUsd === null ? null : (a.costUsd ?? 0) + (b.costUsd ?? 0);
  return { tokens: a.tokens + b.tokens, costUsd };
}

/** What a running dream's total adds to what the state knows of; null where that is nothing. */
export function spendSince({ dreams }: CampaignState, id: string, total: Spend): Spend | null {
  const known = dreams.find((dream) => dream.id === id && dream.outcome === "running")?.spend;
  if (!known || total.tokens <= known.tokens) return null;
  return { tokens: total.tokens - known.tokens, costUsd: total.costUsd && total.costUsd - (known.costUsd ?? 0) };
}

/** A task's dream as it is reported while it runs. */
export function runningDream(
  { id, parent, category, target }: PlannedTask,
  { namespace }: Pick<Plan, "namespace">,
): DreamSummary {
  return {
    id,
    branch: branchOf(namespace, id),
    parent,
    category,
    title: null,
    verdict: null,
    outcome: "running",
    target: printAnchor(target),
    problem: null,
    discoveries: [],
    spend: NO_SPEND,
    durationMs: 0,
  };
}

export function emptyState(id: string, at: number): CampaignState {
  return {
    id,
    agent: "",
    scope: null,
    status: "running",
    reason: null,
    startedAt: at,
    updatedAt: at,
    deadline: null,
    base: null,
    total: null,
    taken: [],
    dreams: [],
    skipped: [],
    warnings: [],
    spend: NO_SPEND,
    fatal: null,
  };
}

/** Adds an event to a state, in place. A repeated event counts once, except for `spent`. */
export function applyEvent(state: CampaignState, event: CampaignEvent, at: number): void {
  const named = (id: string) => state.dreams.find((dream) => dream.id === id);
  state.updatedAt = at;
  switch (event.type) {
    case "opened":
      return void Object.assign(
        state,
        { agent: event.agent, scope: event.scope },
        event.since && { since: event.since },
      );
    case "planned":
      event.skipped.forEach((each) => skip(state, each));
      return void Object.assign(state, { base: event.base, total: event.total, deadline: event.deadline });
    case "handed":
      return void (state.temporal = event.temporal);
    case "began":
      return begin(state, event.dream);
    case "took":
      addOnce(state.taken, event.task);
      return addOnce(named(event.dream)?.targets ?? [], event.target);
    case "spent": {
      const dream = named(event.dream);
      if (dream) dream.spend = addSpend(dream.spend, event.spend);
      return void (state.spend = addSpend(state.spend, event.spend));
    }
    case "ended":
      return end(state, event);
    case "landed":
      return void Object.assign(named(event.dream) ?? {}, { landing: event.landing });
    case "skipped":
      return skip(state, event);
    case "warned":
      return addOnce(state.warnings, event.message);
    case "closed":
      return close(state, event.status, event.reason);
  }
}

function begin(state: CampaignState, dream: DreamSummary): void {
  if (state.taken.includes(dream.id)) {
    const known = state.dreams.find(({ id }) => id === dream.id);
    // Another worker has taken it over.
    if (known && dream.worker) known.worker = dream.worker;
    return;
  }
  state.taken.push(dream.id);
  state.dreams.push({ ...dream, targets: [dream.target], landing: null });
}

function end(state: CampaignState, { dream, skipped, fatal, passedOver = [] }: DreamEnding): void {
  begin(state, { ...dream, spend: NO_SPEND });
  const known = state.dreams.find(({ id }) => id === dream.id);
  if (!known) return;
  // The dream's own total takes the place of what was told along the way.
  const { tokens, costUsd } = known.spend;
  state.spend = addSpend(addSpend(state.spend, dream.spend), { tokens: -tokens, costUsd: costUsd && -costUsd });
  Object.assign(known, dream);
  if (fatal) state.fatal ??= dream.problem;
  for (const each of passedOver) skip(state, each);
  if (!skipped) return;
  state.dreams.splice(state.dreams.indexOf(known), 1);
  for (const target of known.targets) skip(state, { target, reason: dream.problem ?? "" });
}

function close(state: CampaignState, status: CampaignStatus, reason: string | null): void {
  Object.assign(state, { status, reason });
  // Workers dream on without their coordinator.
  if (status === "dead" && state.temporal) return;
  for (const dream of state.dreams.filter(({ outcome }) => outcome === "running")) {
    Object.assign(dream, { outcome: status === "cancelled" ? "cancelled" : "failed", problem: reason, branch: null });
  }
}

function skip({ skipped }: CampaignState, { target, reason }: Skipped): void {
  if (!skipped.some((each) => each.target === target && each.reason === reason)) skipped.push({ target, reason });
}

function addOnce(list: string[], item: string): void {
  if (!list.includes(item)) list.push(item);
}

/** The finished dreams whose notes are not in the shadow yet. */
export function waitingDreams({ dreams, status }: CampaignState): DreamState[] {
  return dreams.filter(({ outcome, landing, heldIn }) =>
    outcome === "finished" && !heldIn && (landing ? !landing.merged : status !== "running")
  );
}
