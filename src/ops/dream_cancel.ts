import {
  abandonDream,
  type CampaignState,
  cancelCampaigns,
  followCampaign,
  headline,
  startedDreams,
} from "../dream/campaign/mod.ts";
import { cancelOrphan, orphanedCampaigns } from "../dream/campaign/temporal.ts";
import { campaignsMeant, tidyAfterDead, WHICH } from "./core/campaign.ts";
import type { Answer } from "./core/answer.ts";
import { operation } from "./core/operation.ts";

/** It answers once the campaigns have ended, with their processes and worktrees. */
export default operation({
  actors: ["person"],
  input: WHICH,
  async run(context, { id }): Promise<Answer<{ campaigns: CampaignState[]; dreams: object[] }>> {
    const project = await context.project();
    const { shadow } = project;
    const dropped = id !== undefined && await abandonDream(project, id);
    if (dropped) {
      return { value: { campaigns: [], dreams: [dropped] }, text: () => `Dropped dream ${id} and its worktree.` };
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
    return {
      value: { campaigns, dreams: campaigns.flatMap(({ dreams }) => dreams) },
      text: ({ command }) => [
        campaigns.length > 0 ? campaigns.map((campaign) => headline(campaign)) : "No campaign is running.",
        startedDreams(shadow).map(({ task }) => `${command(`dream cancel ${task.id}`)} drops that started dream.`),
      ],
      message: () => campaigns.length > 0 ? `Dreams: ${headline(campaigns[0])}` : "No dream is running.",
    };
  },
});
