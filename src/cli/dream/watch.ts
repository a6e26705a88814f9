/** `dream status`, `dream log` and `dream cancel`. They load the engine only to clear up. */
import { UserError } from "../../errors.ts";
import {
  abandonDream,
  type CampaignState,
  cancelCampaigns,
  describeWaiting,
  followCampaign,
  headline,
  listCampaigns,
  readCampaign,
  readLog,
  startedDreams,
  summarize,
  takenFolder,
  waitingResults,
} from "../../dream/campaign/mod.ts";
import { cancelOrphan, orphanedCampaigns } from "../../dream/campaign/temporal.ts";
import { statOf } from "../../files.ts";
import type { Project } from "../../notes/project.ts";
import { lazy } from "../../lazy.ts";
import type { CliContext } from "../context.ts";
import { plain, print } from "../terminal.ts";
import type { DreamFlags } from "./options.ts";

const FOLLOW_MS = 300;

/** The campaign of that id or with that dream; with no id, those that are running, or else the last one. */
function campaignsMeant({ shadow }: Project, id?: string): CampaignState[] {
  const all = listCampaigns(shadow);
  const running = all.filter(({ status }) => status === "running");
  if (id === undefined) return running.length > 0 ? running : all.slice(0, 1);
  const found = all.find((campaign) => campaign.id === id || campaign.taken.includes(id));
  if (found) return [found];
  throw new UserError(
    `No campaign of this checkout has the id or the dream ${JSON.stringify(id)}; see \`shadow-ls dream list\`.`,
  );
}

async function tidyAfterDead(project: Project): Promise<void> {
  const { shadow } = project;
  if (!listCampaigns(shadow).some(({ status }) => status === "dead") && !statOf(takenFolder(shadow))) return;
  const path = "../../dream/campaign/tidy.ts";
  await (await lazy<typeof import("../../dream/campaign/tidy.ts")>(path, import.meta)).tidy(project);
}

export async function status(context: CliContext, [id]: string[]): Promise<void> {
  const project = await context.project();
  const { shadow } = project;
  const campaigns = campaignsMeant(project, id);
  await tidyAfterDead(project);
  const started = startedDreams(shadow);
  const waiting = waitingResults(shadow);
  const dreams = [...campaigns.flatMap(({ dreams }) => dreams), ...started.map(({ dream }) => dream)];
  const running = campaigns.some(({ status }) => status === "running");
  context.report({ running, campaigns, dreams, waiting: waiting.map(({ id }) => id) }, () => {
    const earlier = waiting.filter((dream) => !dreams.some(({ id }) => id === dream.id));
    const blocks = [
      ...campaigns.map((campaign) => summarize(campaign)),
      ...started.map(({ task, worktree }) => `Dream ${task.id} is with an agent, in ${worktree}.`),
      earlier.length > 0 && `From earlier campaigns: ${describeWaiting(earlier)}`,
    ];
    return plain(blocks.filter(Boolean).join("\n\n")) || "No campaign has run here; `shadow-ls dream` starts one.";
  });
}

export async function log(context: CliContext, [id]: string[], { follow }: DreamFlags): Promise<void> {
  const project = await context.project();
  const { shadow } = project;
  const [campaign] = campaignsMeant(project, id);
  const isWanted = (line: string) => id === undefined || id === campaign.id || line.split(" ")[1] === id;
  const read = () => campaign ? readLog(shadow, campaign.id).filter(isWanted) : [];
  let shown = 0;
  while (follow && campaign && readCampaign(shadow, campaign.id)?.status === "running") {
    for (const line of context.json ? [] : read().slice(shown)) print(plain(line)), shown++;
    await new Promise((resolve) => setTimeout(resolve, FOLLOW_MS));
  }
  const lines = read();
  context.report(
    { campaign: campaign?.id ?? null, lines },
    () => campaign ? lines.slice(shown).map(plain) : "No campaign has run here.",
  );
}

/** It returns once the campaigns have ended, with their processes and worktrees. */
export async function cancel(context: CliContext, [id]: string[]): Promise<void> {
  const project = await context.project();
  const { shadow } = project;
  const dropped = id !== undefined && await abandonDream(project, id);
  if (dropped) {
    return context.report({ campaigns: [], dreams: [dropped] }, () => `Dropped dream ${id} and its worktree.`);
  }
  const meant = id && campaignsMeant(project, id)[0].id;
  const ended = new Map<string, CampaignState>();
  for (const asked of cancelCampaigns(shadow, meant)) {
    ended.set(asked.id, (await Array.fromAsync(followCampaign(shadow, asked.id))).at(-1) ?? asked);
  }
  for (const orphan of orphanedCampaigns(shadow).filter(({ id }) => !meant || id === meant)) {
    ended.set(orphan.id, await cancelOrphan(shadow, orphan));
  }
  const campaigns = [...ended.values()];
  await tidyAfterDead(project);
  const hints = startedDreams(shadow).map(({ task }) =>
    `\`shadow-ls dream cancel ${task.id}\` drops that started dream.`
  );
  context.report({ campaigns, dreams: campaigns.flatMap(({ dreams }) => dreams) }, () => [
    ...campaigns.length > 0 ? campaigns.map((campaign) => plain(headline(campaign))) : ["No campaign is running."],
    ...hints,
  ]);
}
