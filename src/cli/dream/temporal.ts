/** `dream --temporal` and `dream worker`. */
import { UserError } from "../../errors.ts";
import { askToCancel, followCampaign, readCampaign } from "../../dream/campaign/journal.ts";
import type { CampaignRequest } from "../../dream/campaign/request.ts";
import type { CampaignState } from "../../dream/campaign/state.ts";
import { describeProgress } from "../../dream/campaign/summary.ts";
import { checkAddress, type Errand, launch } from "../../dream/campaign/temporal.ts";
import { tidy } from "../../dream/campaign/tidy.ts";
import type { Project } from "../../notes/project.ts";
import { CAMPAIGN, DREAMER, readRequest } from "../../ops/core/campaign.ts";
import { command } from "../command.ts";
import { progress, tell, warn } from "../terminal.ts";
import { describeEnding, onInterrupt } from "./foreground.ts";
import { type DreamFlags, TEMPORAL } from "./options.ts";

function errandFor(role: Errand["role"], project: Project, request: CampaignRequest, flags: DreamFlags): Errand {
  const { shadow, layers: { overrides } } = project;
  const address = checkAddress(flags.temporal);
  const { taskQueue } = flags;
  if (taskQueue !== undefined && !/^\w[\w.-]{0,199}$/.test(taskQueue)) {
    throw new UserError(`--task-queue cannot be ${JSON.stringify(taskQueue)}; use letters, digits, _, - and dots.`);
  }
  if (!shadow.git) throw new UserError(`${shadow.root} is not in a git repository; run this in a clone.`);
  return { role, root: shadow.root, address, taskQueue, overrides, request, detached: flags.detach };
}

/** Gives the campaign as it ended; with `--detach`, as it began. */
export async function coordinate(
  project: Project,
  request: CampaignRequest,
  flags: DreamFlags,
): Promise<CampaignState> {
  const { shadow } = project;
  const errand = errandFor("coordinator", project, request, flags);
  for (const [flag, value] of [["agent-command", flags.agentCommand], ["test-command", flags.testCommand]]) {
    if (value) warn(`Workers take no command from a campaign; give --${flag} to \`shadow-ls dream worker\`.`);
  }
  const { campaign, resumed, process } = await launch(errand);
  const id = campaign!;
  if (resumed) tell(`Taking up campaign ${id} again, with the options that it began with.`);
  using _ = onInterrupt(() => askToCancel(shadow, id));
  const told = new Set<string>();
  const once = (line: string, say: typeof tell) => told.has(line) || (told.add(line), say(line));
  for await (const state of followCampaign(shadow, id)) {
    for (const warning of state.warnings) once(warning, warn);
    for (const dream of state.dreams) if (dream.outcome !== "running") once(describeEnding(dream), tell);
    if (flags.detach) return state;
    if (state.status === "running") progress(describeProgress(state).message);
  }
  await process.status;
  const state = readCampaign(shadow, id);
  if (state && state.status !== "dead") return state;
  throw new UserError(state?.reason ?? "The campaign's journal has been deleted.");
}

/** `dream worker`. Each of the two processes clears up if the other is killed. */
export default command({
  input: { ...DREAMER, ...TEMPORAL, publishSecurity: CAMPAIGN.publishSecurity },
  async run(context, flags) {
    const { project, request } = await readRequest(context, flags);
    const { process } = await launch(errandFor("worker", project, request, flags));
    using _interrupts = onInterrupt(() => process.kill("SIGTERM"));
    const { success } = await process.status;
    await tidy(project);
    return success ? 0 : 2;
  },
});
