/** The steps that the local runner and a Temporal coordinator share, before and after the dreams themselves. */
import { UserError } from "../../errors.ts";
import { parseAnchor } from "../../format/anchor.ts";
import type { Project } from "../../notes/project.ts";
import { traitsOf } from "../dreamers/traits.ts";
import { type Plan, planDreams, type PlanOptions } from "../plan/mod.ts";
import { remoteFor } from "../reconcile/publish.ts";
import type { Dreamer } from "../types.ts";
import { runningCampaigns } from "./journal.ts";
import { type CampaignRequest, describeAwaitedTrust, limitsFor, settingsFor } from "./request.ts";
import type { Limits } from "./schedule.ts";
import { startedDreams } from "./started.ts";
import type { CampaignEvent, DreamSummary } from "./state.ts";

export interface Planned {
  plan: Plan;
  limits: Limits;
  /** For the journal. */
  event: CampaignEvent & { type: "planned" };
}

export async function planCampaign(
  project: Project,
  request: CampaignRequest,
  { startedAt, accepts }: { startedAt: number; accepts?: Dreamer["accepts"] },
): Promise<Planned> {
  const { agent } = settingsFor(project, request);
  const limits = limitsFor(project, request, startedAt);
  const { scope, since, category, from } = request;
  const count = traitsOf(agent).takesWholeFiles ? "files" : limits.count!;
  if (request.push) await remoteFor(project.shadow, "HEAD");
  const underWay = dreamsUnderWay(project);
  const plan = await planDreams(project, { agent, count, scope, since, category, from, accepts, underWay });
  if (plan.tasks.length === 0 && plan.skipped.length === 0) throw nothingToDream(agent, scope);
  if (request.push && since !== undefined && plan.base !== await project.past.head()) {
    throw new UserError("--push would publish your uncommitted changes with the dreams; commit them, or leave it out.");
  }
  const total = Math.min(plan.tasks.length, limits.count ?? Infinity);
  const event = { type: "planned" as const, base: plan.base, total, deadline: limits.deadline, skipped: plan.skipped };
  return { plan, limits, event };
}

/** What other campaigns and agents are dreaming about just now, so that a new plan looks elsewhere first. */
export function dreamsUnderWay({ shadow }: Project): PlanOptions["underWay"] {
  const started = startedDreams(shadow);
  const dreams = [
    ...runningCampaigns(shadow).flatMap(({ dreams }) => dreams),
    ...started.map(({ dream }) => dream),
  ];
  const sweeps = new Map(started.map(({ task }) => [task.id, task.sweep]));
  return dreams.filter(({ outcome }) => outcome === "running")
    .map(({ id, category, target }) => ({ id, category, target: parseAnchor(target), sweep: sweeps.get(id) }));
}

export function nothingToDream(agent: string, scope?: string): UserError {
  return new UserError(
    `${scope ?? "This project"} has no committed function, outside its tests, that ${agent} can work on; ` +
      "commit some code, or name a file with --scope.",
  );
}

export function warnOfAwaitedTrust(project: Project): void {
  const warning = describeAwaitedTrust(project);
  if (warning) project.warn(warning);
}

export function notifyPlugins({ plugins }: Project, dream: DreamSummary): Promise<void> {
  const { id, branch, parent, category, title, verdict, outcome } = dream;
  return plugins.notify("afterDream", { id, branch, parent, category, title, verdict, outcome });
}
