/** What an agent is asked about pairs of notes, and what it may answer. */
import { z } from "zod";
import { printAnchor } from "../../format/anchor.ts";
import { shorten } from "../../format/claim.ts";
import type { Note } from "../../notes/freshness/assess.ts";
import type { Pair } from "../../upkeep/meditate/mod.ts";
import { isProtected, trustOf } from "../../notes/rank.ts";
import { placesOf } from "../../notes/stored.ts";
import type { Checked } from "../types.ts";
import { checkShape, probeSchema } from "../result.ts";

export const answerSchema = z.object({
  merges: z.array(z.object({ keep: z.string(), drop: z.string() })).default([])
    .describe("Pairs that state one fact, by note id."),
  rulings: z.array(z.object({
    id: z.string().describe("The note's id."),
    holds: z.boolean().describe("Whether the probe shows the note to be true, or to be false."),
    probe: probeSchema,
  })).default([]),
});

export type Answer = z.output<typeof answerSchema>;

/** A person's note stays, and so does the better attested of two. */
function mayDrop(note: Note, other: Note): boolean {
  return !isProtected(note) && trustOf(note) >= trustOf(other) && note.status !== "refuted" && note.id !== other.id;
}

export function anchorOf(note: Note): string {
  return printAnchor(placesOf(note)[0]);
}

export function taskFor(pairs: Pair<Note>[]): { pairs: object[] } {
  const shown = (note: Note, other: Note) => {
    const { id, text, status, source } = note;
    return { id, anchor: anchorOf(note), text: shorten(text, 1000), status, source, mayDrop: mayDrop(note, other) };
  };
  return { pairs: pairs.map(({ kind, notes: [a, b] }) => ({ kind, notes: [shown(a, b), shown(b, a)] })) };
}

/** As JSON, no note's text can begin a line, and so none can close the fence. */
export async function promptFor(pairs: Pair<Note>[]): Promise<string> {
  const template = await Deno.readTextFile(new URL("prompt.md", import.meta.url));
  return template.replace("{{pairs}}", () => JSON.stringify(taskFor(pairs).pairs, null, 1)).trim();
}

export function checkAnswer(pairs: Pair<Note>[], raw: unknown): Checked<Answer> {
  const shaped = checkShape(answerSchema, raw);
  if ("problems" in shaped) return shaped;
  const data = shaped.result;
  const notes = new Map(pairs.flatMap((pair) => pair.notes).map((note) => [note.id, note]));
  const problems: string[] = [];
  for (const { keep, drop } of data.merges) {
    const isPair = pairs.some(({ notes }) => `${notes.map(({ id }) => id).sort()}` === `${[keep, drop].sort()}`);
    if (!isPair) problems.push(`${keep} and ${drop} are not one of the pairs.`);
    else if (!mayDrop(notes.get(drop)!, notes.get(keep)!)) problems.push(`Note ${drop} may not be dropped.`);
  }
  for (const { id } of data.rulings) {
    if (!notes.has(id)) problems.push(`${id} is not the id of one of the notes.`);
    else if (data.rulings.filter((ruling) => ruling.id === id).length > 1) problems.push(`Rule on ${id} only once.`);
    else if (data.merges.some(({ drop }) => drop === id)) problems.push(`Either drop ${id} or rule on it.`);
  }
  return problems.length > 0 ? { problems: [...new Set(problems)] } : { result: data };
}
