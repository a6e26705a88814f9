import { trialFor } from "../dream/agents/tools.ts";
import { tryProbe } from "../dream/campaign/mod.ts";
import { drivenBy } from "./core/campaign.ts";
import { operation } from "./core/operation.ts";

/** Judges one claim of a started dream, and stores nothing. */
export default operation({
  actors: ["agent"],
  input: { id: { value: "ID", required: true }, claim: { value: "CLAIM", type: "object", required: true } },
  async run(context, { id, claim }) {
    const value = trialFor(
      await tryProbe(await context.project(), id, claim as Parameters<typeof tryProbe>[2], drivenBy(context)),
    );
    return { value, text: () => JSON.stringify(value) };
  },
});
