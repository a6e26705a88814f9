import { startCampaign } from "../dream/campaign/mod.ts";
import { CAMPAIGN, readRequest } from "./core/campaign.ts";
import { operation } from "./core/operation.ts";

/** Starts a campaign in the background. Its journal tells how it goes. */
export default operation({
  actors: ["person"],
  input: CAMPAIGN,
  async run(context, input) {
    const { project, request } = await readRequest(context, input);
    const value = await startCampaign(project, request);
    const { scope, since } = request;
    const subject = since === undefined ? scope ?? "the project" : `the changes since ${since}`;
    const started = `Dreaming about ${subject}, with ${value.agent}.`;
    return { value, text: () => started };
  },
});
