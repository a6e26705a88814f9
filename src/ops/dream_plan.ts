import { DEFAULT_COUNT, limitsFor } from "../dream/campaign/request.ts";
import { warnOfAwaitedTrust } from "../dream/campaign/steps.ts";
import { describeSkipped } from "../dream/campaign/summary.ts";
import { traitsOf } from "../dream/dreamers/traits.ts";
import { planDreams } from "../dream/plan/mod.ts";
import { printAnchor } from "../format/anchor.ts";
import { columns } from "../text.ts";
import { CAMPAIGN, readRequest } from "./core/campaign.ts";
import type { Style } from "./core/answer.ts";
import { ANYONE, operation } from "./core/operation.ts";

export default operation({
  actors: ANYONE,
  input: CAMPAIGN,
  async run(context, input) {
    const { project, request } = await readRequest(context, input);
    const { agent } = project.settings.dream;
    const count = limitsFor(project, request, Date.now()).count ?? DEFAULT_COUNT;
    warnOfAwaitedTrust(project);
    // Only a plugin's dreamer narrows the plan; opening any other could run the project's code.
    const accepts = (await project.plugins.dreamers()).find(({ name }) => name === agent)?.accepts;
    const plan = await planDreams(project, { ...request, agent, count, accepts });
    const tasks = plan.tasks.slice(0, count);
    const rows = columns(tasks.map(({ category, target }) => [category, printAnchor(target)]));
    return {
      value: { ...plan, tasks },
      text: ({ paint }: Style) => [
        tasks.length === 0 && "There is nothing to dream about.",
        tasks.map(({ reason }, index) => [rows[index], `  ${paint("dim", reason)}`]),
        plan.skipped.length > 0 && ["", describeSkipped(plan.skipped)],
        traitsOf(agent).takesWholeFiles && tasks.length > 0 &&
        ["", `These are the tasks for a coding agent. ${agent} ranks files alike, and takes each one whole.`],
      ],
    };
  },
});
