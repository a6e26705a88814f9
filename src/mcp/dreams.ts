/** The tools whose input is a dream's claim or result, which have schemas of their own. */
import { z } from "zod";
import { TRY_PROBE } from "../dream/agents/tools.ts";
import { resultSchema } from "../dream/result.ts";
import finishDream from "../ops/finish_dream.ts";
import tryProbe from "../ops/try_probe.ts";
import { type Tool, tool } from "./tool.ts";

const id = z.string().describe("From start_dream");

export const DREAM_TOOLS: Record<string, Tool> = {
  try_probe: tool({
    description: TRY_PROBE.description,
    input: z.object({ id, ...TRY_PROBE.inputSchema.shape }),
    run: async (context, { id, ...claim }) => (await tryProbe.run(context, { id, claim })).value,
  }),

  finish_dream: tool({
    description: "Hands in a dream's result, and has its probes judged. `shadow-ls reconcile` then files the notes.",
    input: z.object({ id, ...resultSchema.shape }),
    run: async (context, { id, ...result }) => (await finishDream.run(context, { id, result })).value,
  }),
};
