import { describeWaiting, headline, startedDreams, summarize, waitingResults } from "../dream/campaign/mod.ts";
import { campaignsMeant, tidyAfterDead, WHICH } from "./core/campaign.ts";
import { ANYONE, operation } from "./core/operation.ts";

export default operation({
  actors: ANYONE,
  input: WHICH,
  async run(context, { id }) {
    const project = await context.project();
    const { shadow } = project;
    const campaigns = campaignsMeant(project, id);
    await tidyAfterDead(project);
    const started = startedDreams(shadow);
    const waiting = waitingResults(shadow);
    const dreams = [...campaigns.flatMap(({ dreams }) => dreams), ...started.map(({ dream }) => dream)];
    const running = campaigns.some(({ status }) => status === "running");
    const earlier = waiting.filter((dream) => !dreams.some(({ id }) => id === dream.id));
    const blocks = [
      ...campaigns.map((campaign) => summarize(campaign)),
      ...started.map(({ task, worktree }) => `Dream ${task.id} is with an agent, in ${worktree}.`),
      earlier.length > 0 && `From earlier campaigns: ${describeWaiting(earlier)}`,
    ];
    return {
      value: { running, campaigns, dreams, waiting: waiting.map(({ id }) => id) },
      text: () => blocks.filter(Boolean).join("\n\n") || "No campaign has run here; `shadow-ls dream` starts one.",
      message: () => [
        campaigns.map((campaign) => headline(campaign)).join(" ") || "No dream has run here yet.",
        !running && campaigns.map((campaign) => summarize(campaign).replace(`${headline(campaign)}\n`, "")),
      ],
    };
  },
});
