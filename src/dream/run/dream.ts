/** The second step of a campaign: one task becomes a branch and a summary. */
import { messageOf } from "../../errors.ts";
import { printAnchor } from "../../format/anchor.ts";
import { addSpend, type DreamEnding, type DreamSummary, NO_SPEND, runningDream } from "../campaign/state.ts";
import { DreamerUnavailable, TargetSkipped } from "../errors.ts";
import { mendsOf } from "../plan/fixes.ts";
import type { Dreamer, DreamJob, DreamResult, DreamTask, Spend } from "../types.ts";
import { checkOutDream, type DreamCheckout, dropBranch, type Origin } from "./checkout.ts";
import { conclude } from "./conclude.ts";
import { type ProbeSetup, runProbe } from "./evidence.ts";
import { askAbout, repeatsAmong } from "./repeats.ts";
import { userProbe, validateResult } from "./validate.ts";
import type { DreamResources } from "./resources.ts";

/** Plain data, which can travel to another machine. */
export interface DreamOrder extends Origin {
  task: DreamTask;
  /** Counted from the call, since two machines' clocks may differ. */
  timeMs: number;
}

/** How a coordinator follows and steers a running dream. */
export interface Watch extends Partial<Pick<DreamJob, "log" | "spend" | "nextTarget">> {
  cancelled?: AbortSignal;
  /** Stops the dreamer at the token limit. A result that it has already given is still judged. */
  overBudget?: AbortSignal;
}

/** How long a stopped dreamer gets to end its processes, and to hand in a result that it has ready. */
const PARTING_MS = 10_000;
/** Probes get this long even where the dreamer has used up its time. */
const JUDGING_MS = 30_000;

/** It does not reject: a failure is an outcome. No worktree is left, and a branch only where the dream finished. */
export async function runDream(
  resources: DreamResources,
  dreamer: Dreamer,
  order: DreamOrder,
  watch: Watch = {},
): Promise<DreamEnding> {
  const { project } = resources;
  const { task } = order;
  const began = Date.now();
  const deadline = began + order.timeMs;
  const { cancelled, overBudget } = watch;
  const outOfTime = AbortSignal.timeout(Math.max(0, order.timeMs));
  const signal = AbortSignal.any([outOfTime, cancelled, overBudget].filter((each) => each !== undefined));
  const tally: Tally = { spend: NO_SPEND, targets: [printAnchor(task.target)] };
  const summary = (fields: Partial<DreamSummary>): DreamSummary => (
    { ...runningDream(task, order), spend: tally.spend, durationMs: Date.now() - began, ...fields }
  );
  let checkout: DreamCheckout | undefined;
  let answered = false;
  try {
    using borrowed = resources.borrowJudge();
    checkout = await checkOutDream(resources, task, order, { signal });
    const probeSetup = { ...checkout, judge: borrowed.judge, base: task.base, agent: resources.settings.agent };
    const job = jobFor(resources, { ...probeSetup, signal }, { task, deadline, watch, tally });
    const result = await withinPatience(dreamer.dream(job), signal);
    answered = true;
    const judging = AbortSignal.timeout(Math.max(JUDGING_MS, deadline - Date.now()));
    const signals = { signal: AbortSignal.any(cancelled ? [judging, cancelled] : [judging]), cancelled };
    const dream = summary(await conclude(project, { ...probeSetup, ...tally, ...signals, task }, result));
    await checkout.worktree.remove().catch((error) =>
      project.warn(`A worktree could not be removed: ${messageOf(error)}`)
    );
    return { dream, passedOver: result.skipped };
  } catch (error) {
    await checkout?.worktree.remove().catch(() => {});
    if (checkout) await dropBranch(project, checkout.worktree.branch!).catch(() => {});
    const ended = (outcome: DreamSummary["outcome"], problem: string) => summary({ outcome, problem, branch: null });
    if (cancelled?.aborted) return { dream: ended("cancelled", "It was cancelled.") };
    if (!answered && overBudget?.aborted) return { dream: ended("timeout", "The token limit was reached.") };
    // A cause with a cure says more than the time that it took to find.
    const fatal = error instanceof DreamerUnavailable;
    if (!answered && outOfTime.aborted && !fatal) {
      return { dream: ended("timeout", "Its time was up before it gave a result.") };
    }
    const dream = ended("failed", messageOf(error));
    return { dream, skipped: error instanceof TargetSkipped, fatal };
  }
}

interface Tally {
  spend: Spend;
  targets: string[];
}

function jobFor(
  { project }: DreamResources,
  probeSetup: ProbeSetup & { signal: AbortSignal },
  { task, deadline, watch, tally }: { task: DreamTask; deadline: number; watch: Watch; tally: Tally },
): DreamJob {
  const { worktree, signal, base } = probeSetup;
  let wasSentBack = false;
  return {
    task,
    worktree: worktree.path,
    scratch: worktree.scratch,
    env: worktree.env,
    deadline,
    signal,
    log: (line) => watch.log?.(line),
    spend(more) {
      tally.spend = addSpend(tally.spend, more);
      watch.spend?.(more);
    },
    async nextTarget() {
      const next = signal.aborted ? null : await watch.nextTarget?.() ?? null;
      if (next) tally.targets.push(printAnchor(next.target));
      return next;
    },
    fixesOf: (file) => mendsOf(project, base, file),
    tryProbe: async (anchor, probe, abandoned) =>
      runProbe(probeSetup, anchor, await userProbe(project, base, probe), abandoned),
    async validate(raw) {
      // A probe's missing file is worth one reminder, but not the whole dream.
      const checked = await validateResult(raw, { project, base, worktree: wasSentBack ? undefined : worktree.path });
      wasSentBack ||= "problems" in checked;
      return checked;
    },
    askAboutRepeats: async ({ discoveries }) => askAbout(await repeatsAmong(project, discoveries)),
  };
}

/** The limit holds even for a dreamer that does not heed its signal. */
async function withinPatience(work: Promise<DreamResult>, signal: AbortSignal): Promise<DreamResult> {
  const { promise: givenUp, reject } = Promise.withResolvers<never>();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const wait = () => timer = setTimeout(() => reject(signal.reason), PARTING_MS);
  if (signal.aborted) wait();
  signal.addEventListener("abort", wait);
  try {
    return await Promise.race([work, givenUp]);
  } finally {
    signal.removeEventListener("abort", wait);
    clearTimeout(timer);
  }
}
