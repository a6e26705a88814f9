import * as campaigns from "../../dream/campaign/mod.ts";
import { statOf } from "../../files.ts";
import { printAnchor } from "../../format/anchor.ts";
import { follow } from "../campaigns.ts";
import { anchorOf, type Call, showPage } from "./call.ts";

/** About a symbol, a file or a folder. With no `uri` the planner chooses from the whole project. */
export async function dream(call: Call): Promise<{ campaign: string }> {
  const { session, editor, served, project, file, argument: { uri, agent, count } } = call;
  const isFolder = file !== null && statOf(`${served.shadow.root}/${file}`)?.isDirectory;
  const scope = uri === undefined || file === null ? undefined : isFolder ? file : printAnchor(await anchorOf(call));
  const { id, agent: dreamer } = await campaigns.startCampaign(project, { scope, agent, count });
  const awaited = campaigns.describeAwaitedTrust(project);
  if (awaited) editor.warn(awaited);
  else editor.say(editor.brief(`Dreaming about ${scope ?? "the project"}, with ${dreamer}.`));
  follow(session.display, served, id);
  return { campaign: id };
}

/** A line for what is running; else a page on the last campaign. */
export async function dreamStatus(call: Call): Promise<{ campaigns: campaigns.CampaignState[] }> {
  const { editor, served: { shadow } } = call;
  const running = campaigns.runningCampaigns(shadow);
  const shown = running.length > 0 ? running : campaigns.listCampaigns(shadow).slice(0, 1);
  if (running.length === 0 && shown.length > 0) await showPage(call, "dreams.txt", campaigns.summarize(shown[0]));
  editor.say(editor.brief(shown.map((state) => campaigns.headline(state)).join(" ") || "No dream has run here yet."));
  return { campaigns: shown };
}

export function dreamCancel({ editor, served }: Call): { cancelled: string[] } {
  const cancelled = campaigns.cancelCampaigns(served.shadow).map(({ id }) => id);
  editor.say(cancelled.length > 0 ? "Cancelling; finished dreams are kept." : "No dream is running.");
  return { cancelled };
}
