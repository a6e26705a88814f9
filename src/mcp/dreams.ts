/** One dream, driven by the agent. Its probes pass none of the agent's own permission checks, so they need the sandbox. */
import { z } from "zod";
import { describeProblems, trialFor, TRY_PROBE } from "../dream/agents/tools.ts";
import { finishDream, startDream, tryProbe } from "../dream/campaign/mod.ts";
import { resultSchema } from "../dream/result.ts";
import { UserError } from "../errors.ts";
import { printAnchor } from "../format/anchor.ts";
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
    run(workspace, { scope: given, category, from }, signal) {
      const within = given === undefined || workspace.isWhole(given) ? undefined : given;
      return workspace.use(within, async (project) => {
        const scope = within && printAnchor(workspace.anchorIn(project, within));
        const options = { scope, category, from, signal, requireSandbox: true };
        return { ...await startDream(project, { ...options, answerBy: "tools" }) };
      });
    },
  }),

  try_probe: tool({
    description: TRY_PROBE.description,
    input: z.object({ id, ...TRY_PROBE.inputSchema.shape }),
    run: (workspace, { id, ...claim }, signal) =>
      workspace.use(undefined, async (project) => {
        return trialFor(await tryProbe(project, id, claim, { requireSandbox: true, signal }));
      }),
  }),

  finish_dream: tool({
    description: "Hands in a dream's result, and has its probes judged. `shadow-ls reconcile` then files the notes.",
    input: z.object({ id, ...resultSchema.shape }),
    run: (workspace, { id, ...result }, signal) =>
      workspace.use(undefined, async (project) => {
        const finished = await finishDream(project, id, result, { requireSandbox: true, signal });
        if ("problems" in finished) throw new UserError(describeProblems(finished.problems));
        return { ...finished.dream };
      }),
  }),
};
