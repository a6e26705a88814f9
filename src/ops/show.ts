import { locate } from "../code/locate.ts";
import { printAnchor } from "../format/anchor.ts";
import { packageOf } from "../format/packages.ts";
import { toDiscovery } from "../notes/describe.ts";
import { findNote, notesAt } from "../notes/find.ts";
import type { Note } from "../notes/freshness/assess.ts";
import { fixesAt } from "../notes/past_fixes.ts";
import type { Project } from "../notes/project.ts";
import { addProvenance } from "../notes/provenance.ts";
import { notesOnCalls } from "../notes/uses.ts";
import { pendingMoves } from "../upkeep/pending/find.ts";
import { notesMovedTo } from "../upkeep/pending/notes.ts";
import { commandsOf, nextSteps } from "../upkeep/steps.ts";
import { manyNotes, type Style } from "./core/answer.ts";
import { fixesText, fixesValue } from "./core/fixes.ts";
import { ANCHOR_FOR_TOOL, LIMIT_FOR_TOOL } from "./core/input.ts";
import { ANYONE, operation } from "./core/operation.ts";
import { notesInPackage } from "../notes/target.ts";

const ID = /^[0-9a-z]{12}$/;

async function withSteps(project: Project, notes: Note[], style: Style): Promise<string> {
  const steps = await nextSteps(project, notes);
  return style.notes(notes, (note) => commandsOf(steps.get(note)!));
}

export default operation({
  actors: ANYONE,
  about:
    "Cross-cutting notes, notes that involve it and those on what it calls are shown too, the most trusted first. " +
    "Given a note's id, it shows that note.",
  input: {
    anchor: { value: "FILE[::SYMBOL]", argument: true, required: true },
    limit: { value: "N", type: "number", flag: false },
  },
  examples: ["show oven/kiln.py", "show oven/kiln.py::Kiln.fire --json"],
  async run(context, input) {
    const { project, anchor } = await context.anchor(input.anchor);
    const stored = await (packageOf(anchor.file) === null ? notesAt : notesInPackage)(project, anchor);
    if (stored.length === 0 && ID.test(input.anchor) && !project.sources.get(anchor.file)) {
      const notes = await addProvenance(project, [await findNote(project, input.anchor)]);
      return {
        value: { ...manyNotes({ notes, total: 1 }).value, calls: [], fixes: [] },
        text: (style: Style) => withSteps(project, notes, style),
      };
    }
    // A hook sends agents here for notes that it showed at their new home.
    const all = stored.length > 0
      ? stored
      : await notesMovedTo(project, await pendingMoves(project, [anchor.file]), anchor);
    // Code that is gone may still have notes; with none, the name was most likely mistyped.
    if (all.length === 0) await locate(project, anchor);
    const notes = await addProvenance(project, all.slice(0, input.limit));
    const called = await notesOnCalls(project, anchor, all);
    const calls = await addProvenance(project, called.slice(0, input.limit));
    const fixes = packageOf(anchor.file) === null ? await fixesAt(project, anchor) : [];
    const { value } = manyNotes({ notes, total: all.length });
    return {
      value: { ...value, calls: calls.map(toDiscovery), fixes: fixesValue(fixes) },
      async text(style: Style) {
        return [
          await withSteps(project, notes, style) || `No notes on ${printAnchor(anchor)}.`,
          calls.length > 0 && [style.paint("bold", "\nOn what it calls:"), style.notes(calls)],
          fixesText(style, fixes),
        ];
      },
    };
  },
  tool: {
    description: "The notes on a file or symbol, most trusted first. Call it before changing that code.",
    input: { anchor: ANCHOR_FOR_TOOL, limit: LIMIT_FOR_TOOL },
    readOnly: true,
  },
});
