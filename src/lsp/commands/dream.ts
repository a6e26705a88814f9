import { describeChoiceOfDreamer } from "../../agents/installed.ts";
import { describeAwaitedTrust } from "../../dream/campaign/mod.ts";
import { statOf } from "../../files.ts";
import { printAnchor } from "../../format/anchor.ts";
import startCampaign from "../../ops/dream.ts";
import cancel from "../../ops/dream_cancel.ts";
import status from "../../ops/dream_status.ts";
import { follow } from "../campaigns.ts";
import { anchorOf, type Call } from "./call.ts";
import { perform } from "./perform.ts";

/** About a symbol, a file or a folder. With no `uri`, or with `since`, the planner chooses from the whole project. */
export async function dream(call: Call): Promise<{ campaign: string }> {
  const { session, editor, served, project, file, argument: { uri, agent, count, since } } = call;
  const isFolder = file !== null && statOf(`${served.shadow.root}/${file}`)?.isDirectory;
  const isWhole = uri === undefined || file === null || (since !== undefined && !isFolder);
  const scope = isWhole ? undefined : isFolder ? file : printAnchor(await anchorOf(call));
  const { id } = await perform(call, startCampaign, { scope, agent, count, since });
  const awaited = describeAwaitedTrust(project);
  if (awaited) editor.warn(awaited);
  const choice = agent === undefined && describeChoiceOfDreamer(project.layers);
  if (choice) editor.say(choice);
  follow(session.display, served, id);
  return { campaign: id };
}

export async function dreamStatus(call: Call): Promise<object> {
  return { campaigns: (await perform({ ...call, name: "dreams" }, status, {})).campaigns };
}

export async function dreamCancel(call: Call): Promise<{ cancelled: string[] }> {
  return { cancelled: (await perform(call, cancel, {})).campaigns.map(({ id }) => id) };
}
