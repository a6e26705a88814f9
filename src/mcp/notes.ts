/** The tools that read and write notes. All that they write is marked as an agent's. */
import { z } from "zod";
import { UserError } from "../errors.ts";
import { printAnchor } from "../format/anchor.ts";
import { LABELS, SOURCES } from "../format/vocabulary.ts";
import { confirm, refute, resolve } from "../notes/write/correct.ts";
import { toDiscovery } from "../notes/describe.ts";
import type { Note } from "../notes/freshness/assess.ts";
import { locate } from "../code/locate.ts";
import { findNote, notesAt } from "../notes/find.ts";
import { record } from "../notes/write/record.ts";
import { brief, search } from "../search/mod.ts";
import { update } from "../upkeep/update/mod.ts";
import { type Tool, tool } from "./tool.ts";

const anchor = z.string().describe("path::Symbol, or a path alone for the whole file");
const words = z.string().trim().min(1);
const limit = z.int().min(1).max(500).default(20);
const whichNote = { id: z.string(), file: z.string().optional().describe("Its file, if in a package's own shadow") };

const MOST_CHANGES = 50;

function listOf(notes: Note[], total: number): Record<string, unknown> {
  return { discoveries: notes.map(toDiscovery), total };
}

export const NOTE_TOOLS: Record<string, Tool> = {
  show: tool({
    description: "The notes on a file or symbol, most trusted first. Call it before changing that code.",
    input: z.object({ anchor, limit }),
    readOnly: true,
    run: (workspace, { anchor, limit }) =>
      workspace.use(anchor, async (project) => {
        const place = workspace.anchorIn(project, anchor);
        const notes = await notesAt(project, place);
        // With no notes, the name may well be mistyped.
        if (notes.length === 0) await locate(project, place);
        return listOf(notes.slice(0, limit), notes.length);
      }),
  }),

  search: tool({
    description: "Searches all notes by words, best first.",
    input: z.object({ query: words, limit, all: z.boolean().optional().describe("Include refuted and expired notes") }),
    readOnly: true,
    run: (workspace, { query, limit, all }) =>
      workspace.use(undefined, async (project) => {
        const { notes, total } = await search(project, query, { limit, all });
        return listOf(notes, total);
      }),
  }),

  brief: tool({
    description: "The few notes that matter for a task, bug report or traceback.",
    input: z.object({ text: words, maxChars: z.int().min(1).optional() }),
    readOnly: true,
    run: (workspace, { text, maxChars }) =>
      workspace.use(undefined, async (project) => {
        const { notes, total } = await brief(project, text, { maxChars });
        return listOf(notes, total);
      }),
  }),

  record: tool({
    description: "Records one sentence that the code does not say. With no anchor, a user's project-wide preference.",
    input: z.object({
      text: words,
      anchor: anchor.optional(),
      source: z.enum(SOURCES).default("exploration")
        .describe("user: they told you. interaction: worked out with them. exploration: your own finding"),
      labels: z.array(z.enum(LABELS)).optional(),
      alsoInvolves: z.array(z.string()).optional().describe("Other anchors"),
    }),
    run: (workspace, { text, anchor, source, labels, alsoInvolves }) =>
      workspace.use(anchor, async (project) => {
        if (anchor === undefined && source === "exploration") {
          throw new UserError(
            'Give the note an anchor; or, if it is a preference that the user stated, source "user".',
          );
        }
        const named = (given: string) => printAnchor(workspace.anchorIn(project, given));
        const note = await record(project, {
          anchor: anchor === undefined ? null : named(anchor),
          text,
          labels,
          alsoInvolves: alsoInvolves?.map(named),
          source,
          status: source === "exploration" ? "uncertain" : "verified",
          via: "agent",
        });
        return { ...toDiscovery(note), outcome: note.outcome };
      }),
  }),

  confirm: tool({
    description: "Says that you checked a note, and it holds for today's code.",
    input: z.object(whichNote),
    run: (workspace, { id, file }) =>
      workspace.use(file, async (project) => {
        return { ...toDiscovery(await confirm(project, await findNote(project, id), { by: "agent" })) };
      }),
  }),

  refute: tool({
    description: "Says that a note is false, or fixed. On a person's note it only raises a conflict for them.",
    input: z.object({ ...whichNote, reason: words.optional(), fixed: z.boolean().optional().describe("It was true") }),
    run: (workspace, { id, file, reason, fixed }) =>
      workspace.use(file, async (project) => {
        const note = await findNote(project, id);
        return { ...toDiscovery(await (fixed ? resolve : refute)(project, note, { by: "agent", reason })) };
      }),
  }),

  update: tool({
    description: "Brings the notes up to the code, after renames, moves or merges.",
    input: z.object({ dryRun: z.boolean().optional() }),
    run: (workspace, { dryRun }) =>
      workspace.use(undefined, async (project) => {
        const { changes } = await update(project, { dryRun });
        // Changes to notes come before those to headings and indexes.
        const sorted = changes.toSorted((a, b) => Number(a.id === undefined) - Number(b.id === undefined));
        return { changes: sorted.slice(0, MOST_CHANGES), total: changes.length };
      }),
  }),
};
