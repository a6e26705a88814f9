/** What an editor makes sure of before it starts a campaign, since there one key does it. */
import { type CampaignState, runningCampaigns } from "../../dream/campaign/mod.ts";
import { traitsOf } from "../../dream/dreamers/traits.ts";
import { UserError } from "../../errors.ts";
import type { Project } from "../../notes/project.ts";
import startCampaign from "../../ops/dream.ts";
import type { ServedShadow } from "../served_shadow.ts";
import type { Call } from "./call.ts";
import { perform } from "./perform.ts";

interface Request {
  scope?: string;
  since?: string;
  agent?: string;
  count?: number;
}

const ANOTHER = "Start another campaign";

/** Requests take turns, so that each sees the campaign of the one before. */
const turns = new WeakMap<ServedShadow, Promise<unknown>>();

/** The campaign that was started; or the one that is already doing the same, unless the user wants a second. */
export async function startOrJoin(call: Call, request: Request): Promise<{ id: string; isNew: boolean }> {
  const { editor, served, project } = call;
  const { scope = null, since, agent = project.settings.dream.agent } = request;
  refuseOtherTests(project, agent);
  const start = async () => ({ id: (await perform(call, startCampaign, request)).id, isNew: true });
  const isSame = (other: CampaignState) => other.scope === scope && other.since === since && other.agent === agent;
  const turn = Promise.allSettled([turns.get(served)]).then(() => {
    const running = runningCampaigns(served.shadow).find(isSame);
    return running ? { id: running.id, isNew: false } : start();
  });
  turns.set(served, turn);
  const campaign = await turn;
  if (campaign.isNew) return campaign;

  const already = `Already dreaming about ${since === undefined ? scope ?? "the project" : "these changes"}`;
  if (!editor.canAsk) editor.say(`${already}; shadow.dreamCancel stops it.`);
  else if (await editor.ask(`${already}.`, ["Let it go on", ANOTHER], String) === ANOTHER) return await start();
  return campaign;
}

/** A repository names its test command because the one that would be detected does not do. */
function refuseOtherTests({ awaitsTrust, settings, layers: { supplied } }: Project, agent: string): void {
  if (!awaitsTrust || !supplied.dream?.testCommand || settings.dream.testCommand || traitsOf(agent).usesModel) return;
  throw new UserError(
    "You have not allowed dream.testCommand of .shadow/_config.json yet, so no dream was started; " +
      "run `shadow-ls trust`, or set shadow.dream.testCommand in your editor.",
  );
}
