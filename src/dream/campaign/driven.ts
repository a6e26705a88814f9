/** One dream, driven by an agent that is already running: it starts the dream, may try probes, and finishes it. */
import { UserError } from "../../errors.ts";
import { openProject, type Project } from "../../notes/project.ts";
import { Shadow } from "../../store/shadow.ts";
import { promptFor } from "../agents/prompt.ts";
import { reopenWorktree, type Worktree } from "../machine/worktree.ts";
import { backgroundOf, planDreams } from "../plan/mod.ts";
import { probeSchema } from "../result.ts";
import { checkOutDream } from "../run/checkout.ts";
import { conclude } from "../run/conclude.ts";
import { type ProbeSetup, runProbe } from "../run/evidence.ts";
import { userAnchor, validateResult } from "../run/validate.ts";
import { DreamResources } from "../run/resources.ts";
import type { DreamTask, Receipt } from "../types.ts";
import { createJournal, Journal } from "./journal.ts";
import type { CampaignRequest } from "./request.ts";
import { holdStarted, removeStarted, type Started, writeStarted } from "./started.ts";
import { type DreamSummary, runningDream } from "./state.ts";
import { dreamsUnderWay, nothingToDream, notifyPlugins, warnOfAwaitedTrust } from "./steps.ts";
import { tidy } from "./tidy.ts";

export { abandonDream } from "./tidy.ts";

export interface DrivenOptions {
  /** Refuses where the machine has no sandbox, whatever the settings say: for commands that nobody has approved. */
  requireSandbox?: boolean;
  signal?: AbortSignal;
}

export interface StartOptions extends DrivenOptions, Pick<CampaignRequest, "scope" | "category" | "from"> {
  /** How the prompt tells the agent to answer: by `dream finish`, the default, or by MCP tools. */
  answerBy?: "cli" | "tools";
}

export interface StartedDream extends DreamSummary {
  /** The folder to work in. */
  worktree: string;
  /** Variables that point the project's tools at the worktree's code, not the user's. */
  env: Record<string, string>;
  task: DreamTask;
  prompt: string;
}

/** The dreamer's name in receipts and journals. */
const AGENT = "interactive";

/** Plans one task, and makes its worktree, which stays until the dream is finished or abandoned. */
export async function startDream(project: Project, options: StartOptions = {}): Promise<StartedDream> {
  const { shadow } = project;
  const { scope, category, from, signal, answerBy = "cli" } = options;
  warnOfAwaitedTrust(project);
  const underWay = dreamsUnderWay(project);
  const plan = await planDreams(project, { agent: AGENT, count: 1, scope, category, from, underWay });
  const [planned] = plan.tasks;
  const [skipped] = plan.skipped;
  if (!planned && !skipped) throw nothingToDream("an agent", scope);
  if (!planned) {
    throw new UserError(`Nothing is left to try (${skipped.target}: ${skipped.reason}); name another scope.`);
  }
  await tidy(project);
  await using resources = await openResources(project, options);
  const task = { ...planned, known: await backgroundOf(project, planned) };
  const dream = runningDream(planned, plan);
  const { worktree: { path: worktree, env }, ...checkout } = await checkOutDream(resources, planned, plan, {
    signal,
    keep: true,
  });
  writeStarted(shadow, { version: 1, root: shadow.root, at: Date.now(), task: planned, ...checkout, worktree, dream });
  return { ...dream, worktree, env, task, prompt: await promptFor(task, answerBy) };
}

/** Runs a probe exactly as `finishDream` will judge it. Where it does not hold, `receipt.problem` says why. */
export function tryProbe(
  project: Project,
  id: string,
  claim: { anchor: string; probe: unknown },
  options: DrivenOptions = {},
): Promise<{ holds: boolean; receipt: Receipt }> {
  return withDream(project, id, options, async (home, _, probeSetup) => {
    const { data: probe, error } = probeSchema.safeParse(claim.probe);
    const [issue] = error?.issues ?? [];
    if (!probe) throw new UserError(`${["probe", ...issue.path].join(".")} is wrong (${issue.message}); correct it.`);
    return await runProbe(probeSetup, await userAnchor(home, probeSetup.base, claim.anchor), probe);
  });
}

/** Judges a raw result and writes the branch; the merge is left to `reconcile`. With `problems`, the dream stays open. */
export function finishDream(
  project: Project,
  id: string,
  raw: unknown,
  options: DrivenOptions = {},
): Promise<{ dream: DreamSummary } | { problems: string[] }> {
  return withDream(project, id, options, async (home, started, probeSetup) => {
    const { worktree, base } = probeSetup;
    const { task, start, parentBranch, at } = started;
    const checked = await validateResult(raw, { project: home, base, worktree: worktree.path });
    if ("problems" in checked) return checked;
    const conclusion = { ...probeSetup, task, start, parentBranch, cancelled: options.signal };
    const dream = {
      ...started.dream,
      ...await conclude(home, conclusion, checked.result),
      durationMs: Date.now() - at,
    };
    removeStarted(home.shadow, id);
    await worktree.remove();
    // As a campaign of one, so that `status` says that its results wait.
    using journal = new Journal(home.shadow, createJournal(home.shadow, { agent: AGENT, scope: dream.target }));
    journal.write({ type: "ended", dream });
    journal.write({ type: "closed", status: "finished", reason: null });
    await notifyPlugins(home, dream);
    return { dream };
  });
}

function openResources(project: Project, { requireSandbox }: DrivenOptions): Promise<DreamResources> {
  return DreamResources.open(project, { ...project.settings.dream, ...requireSandbox && { sandbox: "required" } });
}

/** `home` is the project that the dream was started in, also where the caller is inside the dream's worktree. */
async function withDream<T>(
  project: Project,
  id: string,
  options: DrivenOptions,
  work: (home: Project, started: Started, probeSetup: ProbeSetup & { worktree: Worktree }) => Promise<T>,
): Promise<T> {
  using started = await holdStarted(project.shadow, id);
  if (!started) {
    throw new UserError(
      `No started dream is called ${JSON.stringify(id)}, or it has ended; \`shadow-ls dream list\` shows which.`,
    );
  }
  const { root, task: { base } } = started;
  const { layers: { overrides }, warn } = project;
  const worktree = await reopenWorktree({ root, name: id });
  if (!worktree) {
    throw new UserError(`The worktree of dream ${id} is gone; drop it with \`shadow-ls dream cancel ${id}\`.`);
  }
  const home = root === project.shadow.root ? project : await openProject(new Shadow(root), { overrides, warn });
  try {
    await using resources = await openResources(home, options);
    using borrowed = resources.borrowJudge();
    return await work(home, started, { judge: borrowed.judge, worktree, base, agent: AGENT, signal: options.signal });
  } finally {
    if (home !== project) await home.close();
  }
}
