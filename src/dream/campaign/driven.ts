/** One dream, driven by an agent that is already running: it starts the dream, may try probes, and finishes it. */
import { UserError } from "../../errors.ts";
import { openProject, type Project } from "../../notes/project.ts";
import { Shadow } from "../../store/shadow.ts";
import { commonPromptFor, promptFor } from "../agents/prompt.ts";
import { keepingVerdicts } from "../evidence/kept.ts";
import { reopenWorktree, type Worktree } from "../machine/worktree.ts";
import { backgroundOf, planDreams } from "../plan/mod.ts";
import { probeSchema } from "../result.ts";
import { checkOutDream } from "../run/checkout.ts";
import { conclude } from "../run/conclude.ts";
import { type ProbeSetup, runProbe } from "../run/evidence.ts";
import { askAbout, quoteFinding, repeatsAmong } from "../run/repeats.ts";
import { userAnchor, userProbe, validateResult } from "../run/validate.ts";
import { DreamResources } from "../run/resources.ts";
import type { Claim, DreamTask, Receipt } from "../types.ts";
import { createJournal, Journal } from "./journal.ts";
import type { CampaignRequest } from "./request.ts";
import { holdStarted, removeStarted, rewriteStarted, type Started, writeStarted } from "./started.ts";
import { type DreamSummary, runningDream } from "./state.ts";
import { dreamsUnderWay, nothingToDream, notifyPlugins, warnOfAwaitedTrust } from "./steps.ts";
import { abandonDream, tidy } from "./tidy.ts";

export { abandonDream };

export interface DrivenOptions {
  /** Refuses where the machine has no sandbox, whatever the settings say: for commands that nobody has approved. */
  requireSandbox?: boolean;
  signal?: AbortSignal;
}

export interface StartOptions extends DrivenOptions, Pick<CampaignRequest, "scope" | "since" | "category" | "from"> {
  /** How the prompt tells the agent to answer: by `dream finish`, the default, or by MCP tools. */
  answerBy?: "cli" | "tools";
}

export interface StartedDream extends DreamSummary {
  /** The folder to work in. */
  worktree: string;
  /** Variables that point the project's tools at the worktree's code, not the user's. */
  env: Record<string, string>;
  task: DreamTask;
}

interface Prompted {
  prompt: string;
}

/** The dreamer's name in receipts and journals. */
const AGENT = "interactive";

/** Plans one task, and makes its worktree, which stays until the dream is finished or abandoned. */
export async function startDream(project: Project, options: StartOptions = {}): Promise<StartedDream & Prompted> {
  const [dream] = await openDreams(project, options);
  return { ...dream, prompt: await promptFor(dream.task, options.answerBy ?? "cli") };
}

/** As `startDream`, for up to `count` tasks, with one prompt for them all. */
export async function startDreams(
  project: Project,
  count: number,
  options: StartOptions = {},
): Promise<Prompted & { dreams: StartedDream[] }> {
  const dreams = await openDreams(project, options, count);
  return { prompt: await commonPromptFor(dreams.map(({ task }) => task), options.answerBy ?? "cli"), dreams };
}

/** Opens them all, or none. */
async function openDreams(project: Project, options: StartOptions, count?: number): Promise<StartedDream[]> {
  const { shadow } = project;
  const { scope, since, category, from, signal } = options;
  warnOfAwaitedTrust(project);
  const underWay = dreamsUnderWay(project);
  const aim = { scope, since, category, from, underWay };
  const plan = await planDreams(project, { ...aim, agent: AGENT, count: count ?? 1, allAtOnce: true });
  const [skipped] = plan.skipped;
  if (plan.tasks.length === 0 && !skipped) throw nothingToDream("an agent", scope);
  if (plan.tasks.length === 0) {
    throw new UserError(`Nothing is left to try (${skipped.target}: ${skipped.reason}); name another scope.`);
  }
  await tidy(project);
  await using resources = await openResources(project, options);
  const dreams: StartedDream[] = [];
  try {
    for (const planned of plan.tasks.slice(0, count ?? 1)) {
      const task = { ...planned, known: await backgroundOf(project, planned) };
      const dream = runningDream(planned, plan);
      const { worktree: { path: worktree, env }, ...checkout } = await checkOutDream(resources, planned, plan, {
        signal,
        keep: true,
      });
      const started = { root: shadow.root, at: Date.now(), task: planned, ...checkout, worktree, dream };
      writeStarted(shadow, { version: 1, ...started, takesQuestions: count !== undefined });
      dreams.push({ ...dream, worktree, env, task });
    }
  } catch (error) {
    for (const { id } of dreams) await abandonDream(project, id);
    throw error;
  }
  return dreams;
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
    const { base } = probeSetup;
    return await runProbe(probeSetup, await userAnchor(home, base, claim.anchor), await userProbe(home, base, probe));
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
    const problems = await askAboutRepeats(home, started, checked.result.discoveries);
    if (problems.length > 0) return { problems };
    const judge = keepingVerdicts(probeSetup.judge, worktree);
    const conclusion = { ...probeSetup, judge, task, start, parentBranch, cancelled: options.signal };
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

/** A script that knows neither `--count` nor `cause` expects a valid result to be taken, so it is only warned. */
async function askAboutRepeats(project: Project, started: Started, claims: Claim[]): Promise<string[]> {
  const repeats = started.wasAsked ? [] : await repeatsAmong(project, claims);
  if (repeats.length > 0 && (started.takesQuestions || claims.some(({ cause }) => cause))) {
    rewriteStarted(project.shadow, { ...started, wasAsked: true });
    return askAbout(repeats);
  }
  for (const { claim, earlier } of repeats) {
    project.warn(`A note on ${claim.anchor} may repeat the cause of ${quoteFinding(earlier)}.`);
  }
  return [];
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
