/** One dream, driven by the agent. Its probes pass none of the agent's own permission checks, so they need the sandbox. */
import { z } from "zod";
import { describeProblems, trialFor, TRY_PROBE } from "../dream/agents/tools.ts";
import { finishDream, startDream, tryProbe } from "../dream/campaign/mod.ts";
import { resultSchema } from "../dream/result.ts";
import { UserError } from "../errors.ts";
import { DREAM_CATEGORIES } from "../format/vocabulary.ts";
import { type Tool, tool } from "./tool.ts";

const id = z.string().describe("From start_dream");

export const DREAM_TOOLS: Record<string, Tool> = {
  start_dream: tool({
    description: "Starts an experiment in a throwaway worktree, and gives its id and task. Only when the user asks.",
    input: z.object({
      scope: z.string().optional().describe("A folder, a file or path::Symbol"),
      category: z.enum(DREAM_CATEGORIES).optional(),
      from: z.string().optional().describe("The id of a dream to build on"),
    }),
    async run(context, { scope: given, category, from }) {
      const { project, scope } = await context.scope(given);
      const { signal } = context;
      return await startDream(project, { scope, category, from, signal, requireSandbox: true, answerBy: "tools" });
    },
  }),

  try_probe: tool({
    description: TRY_PROBE.description,
    input: z.object({ id, ...TRY_PROBE.inputSchema.shape }),
    run: async (context, { id, ...claim }) =>
      trialFor(await tryProbe(await context.project(), id, claim, { requireSandbox: true, signal: context.signal })),
  }),

  finish_dream: tool({
    description: "Hands in a dream's result, and has its probes judged. `shadow-ls reconcile` then files the notes.",
    input: z.object({ id, ...resultSchema.shape }),
    async run(context, { id, ...result }) {
      const options = { requireSandbox: true, signal: context.signal };
      const finished = await finishDream(await context.project(), id, result, options);
      if ("problems" in finished) throw new UserError(describeProblems(finished.problems));
      return finished.dream;
    },
  }),
};
