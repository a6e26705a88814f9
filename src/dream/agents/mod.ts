import { resultSchema } from "../result.ts";
import type { Dreamer, DreamerOptions, DreamResult } from "../types.ts";
import { askAgent } from "./ask.ts";
import { commandFor } from "./programs.ts";
import { describeDream, FINISH_DREAM } from "./prompt.ts";

export { type AgentOptions, askAgent } from "./ask.ts";
export { AGENT_NAMES } from "./programs.ts";
export type { Question } from "./types.ts";

/** A coding agent as a dreamer. Each dream starts the agent afresh, in that dream's worktree. */
export function openAgentDreamer(name: string, options: DreamerOptions): Dreamer {
  const agentCommand = commandFor(name, options.agentCommand);
  return {
    async dream(job) {
      // A valid result, while the agent is asked about its repeats. It stands if no other comes.
      let standing: DreamResult | undefined;
      const validate = async (raw: unknown) => {
        const checked = await job.validate(raw);
        if ("problems" in checked || standing) return checked;
        standing = checked.result;
        const problems = await job.askAboutRepeats(standing);
        return problems.length > 0 ? { problems } : checked;
      };
      const question = {
        ...job,
        prompt: await describeDream(job.task),
        schema: resultSchema,
        finishTool: FINISH_DREAM,
      };
      return await askAgent<DreamResult>(name, { ...options, agentCommand }, { ...question, validate })
        .catch((error) => standing ?? Promise.reject(error));
    },
  };
}
