/** A campaign's plan, limited to code that workers can fetch. */
import { dreamBranches } from "../../src/dream/archive/list.ts";
import { branchOf, parseBranch } from "../../src/dream/archive/namespace.ts";
import type { Journal } from "../../src/dream/campaign/journal.ts";
import { type CampaignRequest, limitsFor, settingsFor } from "../../src/dream/campaign/request.ts";
import { withoutParent } from "../../src/dream/campaign/schedule.ts";
import { planCampaign } from "../../src/dream/campaign/steps.ts";
import { headToDreamOn } from "../../src/dream/plan/head.ts";
import type { Plan, PlannedTask } from "../../src/dream/plan/types.ts";
import { pushDream } from "../../src/dream/reconcile/mod.ts";
import { BUILT_IN } from "../../src/dream/dreamers/traits.ts";
import { UserError } from "../../src/errors.ts";
import { currentBranch } from "../../src/git/refs.ts";
import type { Project } from "../../src/notes/project.ts";
import { type Campaign, MOST_DREAMS, WORKFLOW_VERSION } from "./protocol.ts";
import type { Remote } from "./remote.ts";

/** Each background is in the history twice, and a history may hold 50 MB. */
const BACKGROUND_BYTES = { each: 200_000, all: 12_000_000 };

export async function planForWorkers(
  project: Project,
  remote: Remote,
  request: CampaignRequest,
  journal: Journal,
): Promise<Campaign> {
  const { id, startedAt } = journal.state;
  const { agent, parallel = MOST_DREAMS } = settingsFor(project, request);
  if ((limitsFor(project, request, startedAt).count ?? 0) > MOST_DREAMS) {
    throw new UserError(
      `A campaign on Temporal has ${MOST_DREAMS} dreams at most; lower --count, and run another after it.`,
    );
  }
  const source = await sourceOf(project, remote);
  // The agent need not be installed here, so it is not opened.
  const { accepts } = await BUILT_IN.get(agent)?.load() ??
    (await project.plugins.dreamers()).find(({ name }) => name === agent) ?? {};
  const { plan, limits: { deadline, ...limits }, event } = await planCampaign(project, request, { startedAt, accepts });
  if (request.since !== undefined && plan.base !== await project.past.head()) {
    throw new UserError("Workers cannot see your uncommitted changes; commit and push them, or leave out --temporal.");
  }
  const tasks = await withFetchableParents(project, remote, plan, request);
  journal.write({ ...event, total: Math.min(event.total, tasks.length) });
  const backgroundBytes = Math.min(BACKGROUND_BYTES.each, Math.floor(BACKGROUND_BYTES.all / (tasks.length || 1)));
  return {
    version: WORKFLOW_VERSION,
    terms: {
      id,
      branch: plan.branch,
      reconcile: request.reconcile,
      publishSecurity: request.publishSecurity,
      backgroundBytes,
    },
    plan: { ...plan, tasks, skipped: [] },
    source,
    limits: { ...limits, parallel },
    timeMs: deadline - Date.now(),
  };
}

/** A branch of the remote that holds the user's commit. Their own work is never pushed for them. */
async function sourceOf(project: Project, remote: Remote): Promise<string> {
  const [base, own, tips] = await Promise.all([
    headToDreamOn(project),
    currentBranch(project.shadow.root),
    remote.tips("*"),
  ]);
  const rank = (name: string) => name === own ? 0 : parseBranch(name) ? 2 : 1;
  const find = async () =>
    [...await remote.branchesWith(base), ...[...tips.keys()].filter((name) => tips.get(name) === base)]
      .filter((name) => tips.has(name)).sort((a, b) => rank(a) - rank(b))[0];
  const source = await find() ?? await remote.fetch(own && tips.has(own) ? [own] : []).then(find);
  if (source) return source;
  throw new UserError(
    `Your commit ${base.slice(0, 12)} is not on ${remote.name}, where workers get the code; push it first.`,
  );
}

/** The dream that `--from` names is pushed, as its child will be. The planner's own choice of a local one is dropped. */
async function withFetchableParents(
  project: Project,
  remote: Remote,
  plan: Plan,
  request: CampaignRequest,
): Promise<PlannedTask[]> {
  const tasks = new Map<string, PlannedTask>();
  const { from, publishSecurity } = request;
  const pushed = new Set(
    plan.tasks.some(({ parent }) => parent) ? (await remote.tips(branchOf(plan.namespace, "*"))).keys() : [],
  );
  for (const task of plan.tasks.slice(0, MOST_DREAMS)) {
    const planned = tasks.get(task.parent ?? "");
    const branch = task.parent && !planned && branchOf(plan.namespace, task.parent);
    if (branch && !pushed.has(branch) && from !== undefined) {
      const isLocal = (await dreamBranches(project.shadow)).some(({ name, remote }) => name === branch && !remote);
      if (!isLocal) {
        throw new UserError(`${branch} is not on ${remote.name}, where workers get the code; push it first.`);
      }
      if (!(await pushDream(project, branch, { publishSecurity, remote: remote.name })).pushed) {
        throw new UserError(
          `Dream ${task.parent} holds a working exploit; build on it without --temporal, or add --publish-security.`,
        );
      }
      pushed.add(branch);
    }
    const isStranded = branch && !pushed.has(branch);
    tasks.set(
      task.id,
      isStranded ? withoutParent(task, plan, "is not on the remote") : { ...task, base: planned?.base ?? task.base },
    );
  }
  return [...tasks.values()];
}
