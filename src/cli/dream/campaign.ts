/** `dream` and `dream plan`. */
import { UserError } from "../../errors.ts";
import { openCampaign, startCampaign } from "../../dream/campaign/detach.ts";
import { followCampaign, Journal, readCampaign, removeJournal } from "../../dream/campaign/journal.ts";
import { runCampaign } from "../../dream/campaign/local.ts";
import { type CampaignRequest, DEFAULT_COUNT, limitsFor, MUTATE } from "../../dream/campaign/request.ts";
import type { CampaignEvent, CampaignState } from "../../dream/campaign/state.ts";
import { warnOfAwaitedTrust } from "../../dream/campaign/steps.ts";
import { describeProgress, describeSkipped, summarize } from "../../dream/campaign/summary.ts";
import { planDreams } from "../../dream/plan/mod.ts";
import { printAnchor } from "../../format/anchor.ts";
import type { Project } from "../../notes/project.ts";
import type { CliContext } from "../context.ts";
import { paint, plain, progress, tell, warn } from "../terminal.ts";
import { columns, plural } from "../../text.ts";
import { type DreamFlags, readRequest } from "./options.ts";
import { describeEnding, onInterrupt } from "./foreground.ts";
import { coordinate } from "./temporal.ts";

const REDRAW_MS = 1000;

export async function run(context: CliContext, _: string[], flags: DreamFlags): Promise<number> {
  const { project, request } = await readRequest(context, flags);
  if (flags.temporal !== undefined) {
    const state = await coordinate(project, request, flags);
    return state.status === "running" ? reportDetached(context, state) : reportCampaign(context, state);
  }
  if (flags.detach) return await detach(context, project, request);
  const id = await openCampaign(project, request);
  await inForeground(project, id, (journal) => runCampaign(project, request, journal));
  return reportCampaign(context, readCampaign(project.shadow, id)!);
}

/** Shows a campaign's progress while `work` runs it. */
async function inForeground(project: Project, id: string, work: (journal: Journal) => Promise<void>): Promise<void> {
  using journal = new Journal(project.shadow, id, showEvent);
  using _ = onInterrupt(() => journal.cancel());
  let shown = "";
  const redraw = setInterval(() => {
    const { message } = describeProgress(journal.state);
    if (message !== shown || Deno.stderr.isTerminal()) progress(shown = message);
  }, REDRAW_MS);
  try {
    await work(journal);
  } catch (error) {
    // A mistyped flag must not take the last campaign's place in `dream status`.
    if (journal.state.total === null) removeJournal(project.shadow, id);
    throw error;
  } finally {
    clearInterval(redraw);
  }
}

function showEvent(event: CampaignEvent): void {
  if (event.type === "warned") warn(event.message);
  if (event.type === "ended" && !event.skipped) tell(describeEnding(event.dream));
}

/** Its warnings were shown as they came. */
function reportCampaign(context: CliContext, state: CampaignState): number {
  context.report(state, () => plain(summarize({ ...state, warnings: [] })));
  return state.dreams.some(({ outcome }) => outcome === "finished") ? 0 : 1;
}

/** Waits for the plan, so that bad input is refused here and not in the background. */
async function detach(context: CliContext, project: Project, request: CampaignRequest): Promise<number> {
  let state = await startCampaign(project, request);
  for await (state of followCampaign(project.shadow, state.id)) if (state.total !== null) break;
  state.warnings.forEach(warn);
  if (state.total === null) throw new UserError(state.reason ?? "The campaign ended before it was planned.");
  return state.total === 0 ? reportCampaign(context, state) : reportDetached(context, state);
}

function reportDetached(context: CliContext, state: CampaignState): number {
  context.report(state, () => [
    `Dreaming in the background with ${plain(state.agent)}, on ${plural(state.total!, "target")}.`,
    "`shadow-ls dream status` shows how it goes, and `shadow-ls dream cancel` stops it.",
  ]);
  return 0;
}

export async function plan(context: CliContext, _: string[], flags: DreamFlags): Promise<void> {
  const { project, request } = await readRequest(context, flags);
  const { agent } = project.settings.dream;
  const count = limitsFor(project, request, Date.now()).count ?? DEFAULT_COUNT;
  warnOfAwaitedTrust(project);
  // Only a plugin's dreamer narrows the plan; opening any other could run the project's code.
  const accepts = (await project.plugins.dreamers()).find(({ name }) => name === agent)?.accepts;
  const plan = await planDreams(project, { ...request, agent, count, accepts });
  const tasks = plan.tasks.slice(0, count);
  const rows = columns(tasks.map(({ category, target }) => [category, plain(printAnchor(target))]));
  context.report({ ...plan, tasks }, () => [
    ...tasks.length === 0 ? ["There is nothing to dream about."] : [],
    ...tasks.map(({ reason }, index) => `${rows[index]}\n  ${paint("dim", plain(reason))}`),
    ...plan.skipped.length > 0 ? ["", plain(describeSkipped(plan.skipped))] : [],
    ...agent === MUTATE && tasks.length > 0
      ? ["", "These are the tasks for a coding agent. mutate ranks files alike, and takes each one whole."]
      : [],
  ]);
}
