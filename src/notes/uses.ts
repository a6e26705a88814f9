/** The notes on what code uses. */
import { loadUses } from "../code/uses/lazily.ts";
import { isResolvable, printTarget, targetsOf, type Use } from "../code/uses/types.ts";
import { unlessRefused } from "../errors.ts";
import { type Anchor, resolveSymbol } from "../format/anchor.ts";
import type { Note } from "./freshness/assess.ts";
import type { Project } from "./project.ts";
import { byTrust, isLive } from "./rank.ts";
import type { StoredNote } from "./stored.ts";
import { notesOn } from "./target.ts";
import { hasAnyShadow } from "./find.ts";

/** In trust order. A class that is called brings its constructor's too. `find` may know of notes that are about to move. */
export async function notesOnUse(
  project: Project,
  use: Use,
  wanted?: (note: StoredNote) => boolean,
  find = notesOn,
): Promise<Note[]> {
  return distinct(await Promise.all(targetsOf(use).map((target) => find(project, target, wanted))));
}

/** The live notes on what a symbol or a file calls, in trust order, but for those that are `known`. */
export async function notesOnCalls(project: Project, { file, symbol }: Anchor, known: Note[] = []): Promise<Note[]> {
  const source = await Promise.try(() => project.sources.get(file)).catch(unlessRefused(null));
  if (!source || !isResolvable(source) || !await hasAnyShadow(project)) return [];
  const spans = symbol === null ? undefined : resolveSymbol((await source.outline()).symbols, symbol)
    .map(({ range }): [number, number] => [range.start.line, range.end.line]);
  const calls = await (await loadUses()).callsIn(project, source, spans);
  const targets = new Map(calls.flatMap(targetsOf).map((target) => [printTarget(target), target]));
  const isNew = ({ id, status }: StoredNote) => status !== "refuted" && !known.some((note) => note.id === id);
  const found = [...targets.values()].map((target) => notesOn(project, target, isNew).catch(unlessRefused([])));
  return distinct(await Promise.all(found)).filter(isLive);
}

function distinct(lists: Note[][]): Note[] {
  return [...new Map(lists.flat().map((note) => [note.id, note])).values()].sort(byTrust);
}
