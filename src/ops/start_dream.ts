import { startDream } from "../dream/campaign/mod.ts";
import { DREAM_CATEGORIES } from "../format/vocabulary.ts";
import { AIM, drivenBy, readRequest } from "./core/campaign.ts";
import { operation } from "./core/operation.ts";

/** Opens one dream, for an agent that is already running. */
export default operation({
  actors: ["person", "agent"],
  input: AIM,
  async run(context, input) {
    const { project, request } = await readRequest(context, input);
    const answerBy = context.actor === "agent" ? "tools" : "cli";
    const dream = await startDream(project, { ...request, ...drivenBy(context), answerBy });
    const variables = Object.entries(dream.env).map(([name, value]) => `  ${name}=${value}`);
    return {
      value: dream,
      text: () => [
        `Started dream ${dream.id}, on ${dream.branch}.`,
        `Worktree: ${dream.worktree}`,
        variables.length > 0 && ["Set these for commands that you run there:", variables],
        `\n${dream.prompt.trimEnd()}`,
      ],
    };
  },
  tool: {
    description: "Starts an experiment in a throwaway worktree, and gives its id and task. Only when the user asks.",
    input: {
      scope: { help: "A folder, a file or path::Symbol" },
      category: { choices: DREAM_CATEGORIES },
      from: { help: "The id of a dream to build on" },
    },
  },
});
