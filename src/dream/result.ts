import { z } from "zod";
import { LABELS, STATUSES, VERDICTS } from "../format/vocabulary.ts";
import { LIMITS } from "../limits.ts";

/** A valid answer, or its problems. Each problem is a sentence for the agent to act on. */
export type Checked<T> = { result: T } | { problems: string[] };
export type Probe = z.output<typeof probeSchema>;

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

/** Agents write `null`, or an empty text, for what they leave out. */
function optionalText(description: string) {
  return z.string().trim().nullish().transform((text) => text || undefined).optional().describe(description);
}

export const probeSchema = z.object({
  command: z.string().min(1).describe("A shell command that exits 0 only when the claim holds."),
  files: listOf(z.string().min(1)).describe("New files of the worktree that the command needs."),
  expect: z.string().optional().describe("Text that the command must print."),
  on: z.enum(["base", "dream"]).default("base").describe("base: the user's code. dream: the experiment's."),
  failsWithout: optionalText("A past fix's commit. The command must also fail once that is undone."),
  neverCalledBy: optionalText("If the anchor is never called: the path::Symbol that the command runs instead."),
});

export const claimSchema = z.object({
  anchor: z.string().min(1).describe("path::Symbol, in the user's code."),
  text: z.string().trim().min(1).max(LIMITS.noteCharacters).describe("One sentence on how the code behaves."),
  status: z.enum(STATUSES).default("verified"),
  labels: listOf(z.enum(LABELS)),
  alsoInvolves: listOf(z.string().min(1)),
  cause: optionalText("path:line that makes it so."),
  probe: probeSchema.nullish().transform((probe) => probe ?? undefined),
});

/** A dream's result, whether it comes from `finish_dream`, `dream finish` or an agent command. */
export const resultSchema = z.object({
  title: z.string().trim().min(1),
  verdict: z.enum(VERDICTS),
  report: z.string().describe("Markdown: what was suspected, run and seen."),
  discoveries: listOf(claimSchema),
});

/** One change to a symbol's text, and which match of `from` it is there, counted from 0. It survives moves of the code. */
const mutationSchema = z.object({ kind: z.string(), from: z.string(), to: z.string(), occurrence: z.number() });

/** What we saw when we ran a claim's evidence. It is stored in `manifest.json`, and is enough to run it again. */
export const receiptSchema = z.object({
  version: z.literal(1),
  anchor: z.string(),
  command: z.string(),
  /** The probe's files, by path. */
  files: z.record(z.string(), z.string()),
  expect: z.string().optional(),
  on: z.enum(["base", "dream"]),
  commit: z.string(),
  exitCode: z.number().nullable(),
  /** Trimmed. */
  output: z.string(),
  durationMs: z.number(),
  tripwire: z.enum(["reached", "not-reached", "not-applicable", "not-needed"]),
  /** The sandbox's name, or `none`. */
  sandbox: z.string(),
  agent: z.string(),
  at: z.string(),
  /** Why the evidence did not hold, where it did not. */
  problem: z.string().optional(),
  /** For `mutate`: the changes, each of which `command` let through. */
  mutations: z.array(mutationSchema.loose()).optional(),
  /** For `mutate`: the test files that reach the symbol. A change to one makes the note `changed`. */
  tests: z.array(z.string()).optional(),
  // Later fields stay last, where a release that does not know them puts them, so a dream has one digest in both.
  /** The function that the probe runs, while it never enters the anchor. The tripwire is then about this one. */
  neverCalledBy: z.string().optional(),
  /** The fix that the probe needs, and how the probe ended with that fix undone. */
  failsWithout: z.string().optional(),
  undone: z.object({ exitCode: z.number().nullable(), output: z.string() }).optional(),
});

export type Mutation = z.output<typeof mutationSchema>;
/** With `partial`, there was no time for the whole suite, so `command` names only the tests that ran the changed code. */
export type Receipt = z.output<typeof receiptSchema> & { partial?: boolean };
