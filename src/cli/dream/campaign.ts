/** `dream`: a campaign in the foreground, in the background, or on Temporal. */
import { describeChoiceOfDreamer } from "../../agents/installed.ts";
import { UserError } from "../../errors.ts";
import { openCampaign } from "../../dream/campaign/detach.ts";
import { followCampaign, Journal, readCampaign, removeJournal } from "../../dream/campaign/journal.ts";
import { runCampaign } from "../../dream/campaign/local.ts";
import type { CampaignEvent, CampaignState } from "../../dream/campaign/state.ts";
import { describeProgress, summarize } from "../../dream/campaign/summary.ts";
import type { Project } from "../../notes/project.ts";
import type { Answer } from "../../ops/core/answer.ts";
import { readRequest } from "../../ops/core/campaign.ts";
import dream from "../../ops/dream.ts";
import { plural } from "../../text.ts";
import { command } from "../command.ts";
import { progress, tell, warn } from "../terminal.ts";
import { annotationsOf } from "./annotations.ts";
import { describeEnding, onInterrupt } from "./foreground.ts";
import { type DreamFlags, RUN } from "./options.ts";
import { coordinate } from "./temporal.ts";

const REDRAW_MS = 1000;

export default command({
  input: RUN,
  async run(context, flags) {
    const { project, request } = await readRequest(context, flags);
    const annotates = flags.format === "github";
    const clash = Object.entries({ "json": context.json, "detach": flags.detach, "no-reconcile": flags.noReconcile })
      .find(([, isGiven]) => annotates && isGiven);
    if (clash) throw new UserError(`--${clash[0]} and --format github clash; give one of them.`);
    const finish = async (state: CampaignState): Promise<Answer> => {
      const answer = ended(state, flags);
      if (!annotates || answer.failed) return answer;
      const annotations = await annotationsOf(project, state);
      return { ...answer, text: () => annotations };
    };
    const choice = !context.json && describeChoiceOfDreamer(project.layers);
    if (choice) tell(choice);
    if (flags.temporal !== undefined) {
      const state = await coordinate(project, request, flags);
      return state.status === "running" ? detached(state) : await finish(state);
    }
    if (flags.detach) return await awaitPlan(project, (await dream.run(context, flags)).value, flags);
    const id = await openCampaign(project, request);
    await inForeground(project, id, (journal) => runCampaign(project, request, journal));
    return await finish(readCampaign(project.shadow, id)!);
  },
});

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

/** Its warnings were shown as they came. A change that leaves nothing to try is no failure. */
function ended(state: CampaignState, { since }: DreamFlags): Answer {
  const hadNoWork = since !== undefined && state.status === "finished" && state.dreams.length === 0;
  const failed = !hadNoWork && !state.dreams.some(({ outcome }) => outcome === "finished");
  return { value: state, text: () => summarize({ ...state, warnings: [] }), failed };
}

/** Waits for the plan, so that bad input is refused here and not in the background. */
async function awaitPlan(project: Project, state: CampaignState, flags: DreamFlags): Promise<Answer> {
  for await (state of followCampaign(project.shadow, state.id)) if (state.total !== null) break;
  state.warnings.forEach(warn);
  if (state.total === null) throw new UserError(state.reason ?? "The campaign ended before it was planned.");
  return state.total === 0 ? ended(state, flags) : detached(state);
}

function detached(state: CampaignState): Answer {
  return {
    value: state,
    text: () => [
      `Dreaming in the background with ${state.agent}, on ${plural(state.total!, "target")}.`,
      "`shadow-ls dream status` shows how it goes, and `shadow-ls dream cancel` stops it.",
    ],
  };
}
