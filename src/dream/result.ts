import { z } from "zod";
import { LABELS, STATUSES, VERDICTS } from "../format/vocabulary.ts";
import { LIMITS } from "../limits.ts";
import type { Checked } from "./types.ts";

export function checkShape<T>(schema: z.ZodType<T>, raw: unknown, whole = "The answer"): Checked<T> {
  const { success, data, error } = schema.safeParse(raw);
  if (success) return { result: data };
  return { problems: error.issues.map(({ path, message }) => `${path.join(".") || whole}: ${message}.`) };
}

/** Agents write `null` for an empty list, and a lone string for a list of one. */
function listOf<T extends z.ZodType>(item: T) {
  return z.preprocess((value) => value === null ? [] : typeof value === "string" ? [value] : value, z.array(item))
    .default([]);
}

export const probeSchema = z.object({
  command: z.string().min(1).describe("A shell command that exits 0 only when the claim holds."),
  files: listOf(z.string().min(1)).describe("New files of the worktree that the command needs."),
  expect: z.string().optional().describe("Text that the command must print."),
  on: z.enum(["base", "dream"]).default("base").describe("base: the user's code. dream: the experiment's."),
});

const claimSchema = z.object({
  anchor: z.string().min(1).describe("path::Symbol, in the user's code."),
  text: z.string().trim().min(1).max(LIMITS.noteCharacters).describe("One sentence on how the code behaves."),
  status: z.enum(STATUSES).default("verified"),
  labels: listOf(z.enum(LABELS)),
  alsoInvolves: listOf(z.string().min(1)),
  probe: probeSchema.nullish().transform((probe) => probe ?? undefined),
});

/** A dream's result, whether it comes from `finish_dream`, `dream finish` or an agent command. */
export const resultSchema = z.object({
  title: z.string().trim().min(1),
  verdict: z.enum(VERDICTS),
  report: z.string().describe("Markdown: hypothesis, what was done, what happened."),
  discoveries: listOf(claimSchema),
});
