import { loadUses } from "../code/uses/lazily.ts";
import { isImported, isResolvable, printTarget, targetsOf, type Use } from "../code/uses/types.ts";
import { linesOf, type SourceFile } from "../code/sources.ts";
import { unlessRefused } from "../errors.ts";
import type { Note } from "../notes/freshness/assess.ts";
import { notesOnUse } from "../notes/uses.ts";
import type { Position } from "../symbols/types.ts";
import { notesOnAfter } from "../upkeep/pending/notes.ts";
import type { View } from "./view.ts";

/** What the name at a position means. Null where it is a local, and undefined where that is not known. */
export async function useUnder({ project, source }: View, position: Position): Promise<Use | null | undefined> {
  if (!isResolvable(source)) return undefined;
  const around = linesOf(source)[position.line]?.slice(Math.max(position.character - 1, 0), position.character + 1);
  return /[\p{L}\w$]/u.test(around ?? "") ? await (await loadUses()).useAt(project, source, position) : null;
}

/** A view ends when any note changes, so within one the notes on a callee last as long as its file's text. */
const judged = new WeakMap<View, Map<string, { source: SourceFile | null; notes: Note[] }>>();

export async function notesOfUse(view: View, use: Use): Promise<Note[]> {
  const { project, moves } = view;
  const find = () => notesOnUse(project, use, undefined, notesOnAfter(moves)).catch(unlessRefused([]));
  if (isImported(use.target)) return await find();
  const known = judged.get(view) ?? judged.set(view, new Map()).get(view)!;
  const key = targetsOf(use).map(printTarget).join();
  const source = project.sources.get(use.target.file);
  if (known.get(key)?.source === source) return known.get(key)!.notes;
  const notes = await find();
  if (!notes.some(({ gitFailure }) => gitFailure)) known.set(key, { source, notes });
  return notes;
}
