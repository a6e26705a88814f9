/** What the agent is asked, and which of its notes may be kept. */
import { z } from "zod";
import { locate } from "../../code/locate.ts";
import { isRefused, UserError } from "../../errors.ts";
import { printAnchor } from "../../format/anchor.ts";
import { oneLine, shorten } from "../../format/claim.ts";
import type { Quotation } from "../../format/ledger.ts";
import type { Project } from "../../notes/project.ts";
import { redactText } from "../archive/redact.ts";
import { claimSchema, resultSchema } from "../result.ts";
import type { Claim } from "../types.ts";
import type { Batch, Reading } from "./reading.ts";

export type Lesson = Claim & { quotation: Quotation };

export interface Dropped {
  anchor: string;
  text: string;
  reason: string;
}

const QUOTE = "The words of the text that the note rests on, copied exactly. A note without them is dropped.";
const SPELLINGS = /^(?:source_?)?(?:quot(?:e|es|ed|ation|ations)|excerpt|citation|evidence)(?:_?text)?$/i;
const MOST_QUOTED = 600;

function withQuote(note: unknown): unknown {
  if (!note || typeof note !== "object") return note;
  const given = Object.entries(note).filter(([key]) => SPELLINGS.test(key)).flatMap(([, value]) => value);
  const texts = given.map((value) => value?.text ?? value?.quote ?? value);
  return { ...note, quote: texts.find((text) => typeof text === "string" && text.trim()) };
}

const noteSchema = z.preprocess(withQuote, claimSchema.extend({ quote: z.string().optional().describe(QUOTE) }));

/** A dream's result, of which only the notes matter. */
export const answerSchema = z.object({
  title: z.string().catch(""),
  verdict: resultSchema.shape.verdict.catch("useful"),
  report: z.string().catch(""),
  discoveries: z.array(noteSchema),
});

export type Answer = z.output<typeof answerSchema>;

export function taskFor({ documents }: Batch): object {
  return { kind: "learn", documents, answer: `A dream's result. Each of its discoveries has a "quote": ${QUOTE}` };
}

/** As JSON, no part of a document can begin a line, and so none can close the fence or pose as a heading. */
export async function promptFor({ documents }: Batch): Promise<string> {
  const quoted = documents.map(({ name, text }) => ({ name, paragraphs: text.split("\n\n") }));
  const rules = await Deno.readTextFile(new URL("prompt.md", import.meta.url));
  return `${rules}\n\`\`\`json\n${JSON.stringify(quoted, null, 1)}\n\`\`\``;
}

export async function sift(project: Project, reading: Reading, { discoveries }: Answer) {
  const lessons: Lesson[] = [];
  const dropped: Dropped[] = [];
  const placed = async (anchor: string) => printAnchor(await locate(project, anchor));
  for (const { quote, ...claim } of discoveries) {
    const text = await redactText(project, claim.text);
    try {
      if (quote === undefined) throw new UserError('It has no quotation in "quote".');
      const words = await redactText(project, quote);
      const found = reading.find(words);
      if (!found) throw new UserError("Its quotation is not in the text, or is too short to show anything.");
      if (!found.isNew) throw new UserError("Its quotation was read by an earlier run.");
      if (claim.status === "refuted") throw new UserError("It is filed as refuted; use `shadow-ls refute` for that.");
      const anchor = await placed(claim.anchor);
      const alsoInvolves = await Promise.all(claim.alsoInvolves.map(placed));
      const quotation = { text: shorten(oneLine(words), MOST_QUOTED), document: found.name };
      lessons.push({ ...claim, text, anchor, alsoInvolves, status: "verified", quotation });
    } catch (error) {
      if (!isRefused(error)) throw error;
      dropped.push({ anchor: claim.anchor, text, reason: error.message });
    }
  }
  return { lessons, dropped };
}
