/** All that passes through Temporal, and so all that its history holds. */
import type { CampaignRequest } from "../../src/dream/campaign/request.ts";
import type { Limits } from "../../src/dream/campaign/schedule.ts";
import type { CampaignEvent, DreamEnding } from "../../src/dream/campaign/state.ts";
import type { Plan, PlannedTask } from "../../src/dream/plan/types.ts";
import type { Background, Spend } from "../../src/dream/types.ts";
import { hash } from "../../src/hash.ts";

/**
 * A running campaign is replayed by whichever release takes it over. So a change to the activities, timers or updates that
 * a history leads to, here or in `src/dream/campaign/schedule.ts`, raises this and applies only from that `version` on.
 */
export const WORKFLOW_VERSION = 1;

/** The release that last changed the activities so that older workers cannot run them. It is not today's release. */
const QUEUE_VERSION = "0.1.0";

/** With more, a campaign's history would near the server's limits. */
export const MOST_DREAMS = 1000;

/** What the coordinator needs to land a dream, whichever process it is by then. */
export interface Terms extends Pick<Plan, "branch">, Pick<CampaignRequest, "reconcile" | "publishSecurity"> {
  /** The campaign's id, which is also the workflow's. */
  id: string;
  /** How large one dream's background may be. */
  backgroundBytes: number;
}

export interface Campaign {
  /** The `WORKFLOW_VERSION` that it began with. Release 0.1.0 gives none, which means 1. */
  version?: number;
  terms: Terms;
  plan: Plan;
  /** A branch of the remote that holds the plan's commit. */
  source: string;
  limits: Omit<Limits, "deadline">;
  /** What is left of its time. Only the server's clock is ever compared with a deadline. */
  timeMs: number;
}

/** What a worker is told of one dream. It names no command, since each worker has its own settings. */
export interface Assignment extends Pick<Plan, "namespace" | "branch">, Pick<Campaign, "source"> {
  task: PlannedTask;
  /** Null where the coordinator was away; the worker then looks in its own clone. */
  known: Background | null;
  publishSecurity: boolean;
  /** The workflow wants to hear of spend in steps of this many tokens; null where it has no limit. */
  tokenStep: number | null;
}

/** A worker asks to start a dream. It is given the time that the dream may take, or null if it is too late. */
export interface Claim {
  dream: string;
  worker: string;
  agent: string;
}

/** What a dream has cost in all its attempts: the details of a heartbeat, and of the signal `spent`. */
export interface Tally {
  dream: string;
  spend: Spend;
}

export type Extra = Pick<Assignment, "task" | "known">;

/** A worker's activity. Its ending has no title and no notes: those travel by git. */
export interface WorkerActivities {
  dream(assignment: Assignment): Promise<DreamEnding | null>;
}

export type Report = CampaignEvent | { type: "said"; dream: string; line: string } | { type: "agent"; agent: string };

/** The coordinator's activities, on a task queue of the campaign's own. */
export interface CoordinatorActivities {
  brief(terms: Terms, task: PlannedTask): Promise<Background>;
  record(terms: Terms, reports: Report[]): Promise<void>;
}

/** `place` names one shadow of one repository. */
export const workerQueue = (place: string): string => `shadow-ls-${QUEUE_VERSION}-${hash(place)}`;

export const coordinatorQueue = (campaign: string): string => `shadow-ls-campaign-${campaign}`;

/** The type of an activity's failure to fetch or push. */
export const REMOTE_FAILURE = "RemoteFailure";
