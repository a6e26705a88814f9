import { describeTask } from "../dream/agents/prompt.ts";
import { startDream, startDreams, type StartedDream } from "../dream/campaign/mod.ts";
import { UserError } from "../errors.ts";
import { DREAM_CATEGORIES } from "../format/vocabulary.ts";
import { AIM, BUDGET, drivenBy, readRequest } from "./core/campaign.ts";
import { operation } from "./core/operation.ts";

/** Each holds a worktree until it is finished. */
const MOST_DREAMS = 50;

/** Opens one dream, or several, for an agent that is already running. */
export default operation({
  actors: ["person", "agent"],
  input: { ...AIM, count: BUDGET.count },
  async run(context, { count, ...input }) {
    if (count !== undefined && count > MOST_DREAMS) {
      throw new UserError(`At most ${MOST_DREAMS} dreams can be started at once; give a lower count.`);
    }
    const { project, request } = await readRequest(context, input);
    const options = {
      ...request,
      ...drivenBy(context),
      answerBy: context.actor === "agent" ? "tools" : "cli",
    } as const;
    if (count === undefined) {
      const dream = await startDream(project, options);
      return { value: dream as object, text: () => [describePlace(dream), `\n${dream.prompt.trimEnd()}`] };
    }
    const value = await startDreams(project, count, options);
    const tasks = await Promise.all(value.dreams.map(({ task }) => describeTask(task)));
    return {
      value,
      text: () => [value.prompt, value.dreams.map((dream, index) => [tasks[index], "", describePlace(dream), ""])],
    };
  },
  tool: {
    description: "Starts an experiment in a throwaway worktree, and gives its id and task. Only when the user asks.",
    input: {
      scope: { help: "A folder, a file or path::Symbol" },
      since: { help: "Only the lines that differ from this revision" },
      category: { choices: DREAM_CATEGORIES },
      from: { help: "The id of a dream to build on" },
      count: { help: "Several at once, with one prompt", most: MOST_DREAMS },
    },
  },
});

function describePlace({ id, branch, worktree, env }: StartedDream): string[] {
  const variables = Object.entries(env).map(([name, value]) => `  ${name}=${value}`);
  return [
    `Started dream ${id}, on ${branch}.`,
    `Worktree: ${worktree}`,
    ...variables.length > 0 ? ["Set these for commands that you run there:", ...variables] : [],
  ];
}
