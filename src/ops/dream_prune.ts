import { tidy } from "../dream/campaign/tidy.ts";
import { describePruning, prune } from "../dream/prune.ts";
import { PRUNING } from "./core/campaign.ts";
import { operation } from "./core/operation.ts";

export default operation({
  actors: ["person"],
  input: PRUNING,
  async run(context, options) {
    const project = await context.project();
    if (!options.dryRun) await tidy(project);
    const value = await prune(project, options);
    return { value, text: () => describePruning(value, options) };
  },
});
