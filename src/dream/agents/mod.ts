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
    dream: async (job) =>
      askAgent<DreamResult>(name, { ...options, agentCommand }, {
        ...job,
        prompt: await describeDream(job.task),
        schema: resultSchema,
        finishTool: FINISH_DREAM,
      }),
  };
}
