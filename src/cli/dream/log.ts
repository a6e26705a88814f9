import { readCampaign, readLog } from "../../dream/campaign/journal.ts";
import { campaignsMeant, WHICH } from "../../ops/core/campaign.ts";
import { command } from "../command.ts";
import { plain, print } from "../terminal.ts";
import { FOLLOW } from "./options.ts";

const FOLLOW_MS = 300;

export default command({
  input: { ...WHICH, ...FOLLOW },
  async run(context, { id, follow }) {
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
  },
});
