import { describeChoiceOfDreamer } from "../../agents/installed.ts";
import { describeAwaitedTrust, runningCampaigns } from "../../dream/campaign/mod.ts";
import { statOf } from "../../files.ts";
import { printAnchor } from "../../format/anchor.ts";
import cancel from "../../ops/dream_cancel.ts";
import status from "../../ops/dream_status.ts";
import { follow } from "../campaigns.ts";
import { anchorOf, type Call } from "./call.ts";
import { startOrJoin } from "./dream_start.ts";
import { perform } from "./perform.ts";

/** About a symbol, a file or a folder. With no `uri`, or with `since`, the planner chooses from the whole project. */
export async function dream(call: Call): Promise<{ campaign: string }> {
  const { session, editor, served, project, file, argument: { uri, agent, count, since } } = call;
  const isFolder = file !== null && statOf(`${served.shadow.root}/${file}`)?.isDirectory;
  const isWhole = uri === undefined || file === null || (since !== undefined && !isFolder);
  const scope = isWhole ? undefined : isFolder ? file : printAnchor(await anchorOf(call));
  const { id, isNew } = await startOrJoin(call, { scope, agent, count, since });
  follow(session.display, served, id);
  if (!isNew) return { campaign: id };
  const awaited = describeAwaitedTrust(project);
  if (awaited) editor.warn(awaited);
  const choice = agent === undefined && describeChoiceOfDreamer(project.layers);
  if (choice) editor.say(choice);
  return { campaign: id };
}

export async function dreamStatus(call: Call): Promise<object> {
  const calls = await whereDreaming({ ...call, name: "dreams" });
  const answers = await Promise.all(calls.map((each) => perform(each, status, {})));
  return { campaigns: answers.flatMap(({ campaigns }) => campaigns) };
}

export async function dreamCancel(call: Call): Promise<{ cancelled: string[] }> {
  const answers = await Promise.all((await whereDreaming(call)).map((each) => perform(each, cancel, {})));
  return { cancelled: answers.flatMap(({ campaigns }) => campaigns.map(({ id }) => id)) };
}

/** The editor shows the progress of all its projects, so a call is for each that dreams, unless it names one that does. */
async function whereDreaming(call: Call): Promise<Call[]> {
  const { workspace } = call.session;
  const dreaming = [...new Set([...workspace.folderShadows(), ...workspace.shadows.values()])]
    .filter(({ shadow }) => runningCampaigns(shadow).length > 0);
  if (dreaming.length === 0 || (call.argument.uri && dreaming.includes(call.served))) return [call];
  return await Promise.all(
    dreaming.map(async (served) => ({ ...call, served, project: await served.project, file: null })),
  );
}
