import { messageOf, unlessRefused, UserError } from "../errors.ts";
import { shadowPathOf } from "../format/paths.ts";
import { findingsIn } from "../notes/findings.ts";
import type { Note } from "../notes/freshness/assess.ts";
import { hasAnyShadow, symbolsOf } from "../notes/find.ts";
import type { Project } from "../notes/project.ts";
import { byTrust } from "../notes/rank.ts";
import type { SourceFile } from "../code/sources.ts";
import { placesOf } from "../notes/stored.ts";
import type { Finding } from "../plugin/api.ts";
import type { Outline } from "../symbols/types.ts";
import type { Doubts } from "../upkeep/pending/look.ts";
import { assessAfter, type Followed, storedAfter } from "../upkeep/pending/notes.ts";
import type { Moves } from "../upkeep/update/moves.ts";
import { regressionsIn } from "./fixes.ts";
import { callGuardsOf, guardsOf } from "./guards.ts";
import { revise } from "./revision.ts";
import { type Stray, straysIn } from "./strays.ts";

/** One version of an open source file, with its notes. A request reads one view, so it never mixes old with new. */
export interface View {
  project: Project;
  source: SourceFile;
  /** Null where there are no notes to place, or the file is too large. */
  outline: Outline | null;
  /** Whether it takes in the notes of other files that involve this one. */
  linked: boolean;
  /** Those that `update` would make. */
  moves: Moves;
  /** In trust order, each at the home that `update` would give it. */
  notes: Followed<Note>[];
  findings: Finding[];
  /** Notes of any file that may belong to one of its symbols. */
  strays: Stray[];
  /** The edit and call guards' warnings, dismissed or not. */
  guards: Finding[];
}

export interface ViewOptions {
  /** The saved text when the file was opened. */
  opened: SourceFile;
  linked: boolean;
  moves: Moves;
  doubts: Doubts;
  /** The view before, if nothing but this file's text has changed since. */
  previous: View | null;
}

export async function viewOf(project: Project, source: SourceFile, options: ViewOptions): Promise<View> {
  const { opened, linked, moves, doubts, previous } = options;
  const { file } = source;
  const known = previous?.outline || previous?.notes.length === 0
    ? previous.notes
    : (project.shadow.exists() ? await assessAfter(project, moves, storedAfter(project, moves, file, { linked })) : []);
  if (!previous) warnIfUnreadable(project, shadowPathOf(file));
  const strays = previous?.strays ?? await straysIn(project, moves, doubts, file);
  const outline = known.length + strays.length === 0 ? null : await source.outline().catch((error) => {
    if (!(error instanceof UserError)) throw error;
    project.warn(error.message);
    return null;
  });
  const { notes, findings } = previous?.outline && outline
    ? await revise(project, moves, { ...previous, outline: previous.outline }, source, outline)
    : { notes: known.sort(byTrust), findings: await findingsIn(project, file, known) };
  const guards: Finding[] = await guardsOf(project, notes, opened, source)
    .catch(unlessRefused([]));
  if (await hasAnyShadow(project)) guards.push(...await callGuardsOf(project, moves, opened, source));
  guards.push(...(await regressionsIn(project, source)).map(({ finding }) => finding));
  return { project, source, outline, linked, moves, notes, findings, strays, guards };
}

/** A shadow file that cannot be read must not pass for one with no notes. */
function warnIfUnreadable({ shadow, files, warn }: Project, path: string): void {
  try {
    if (files.read(path).notes.length === 0) shadow.read(path);
  } catch (error) {
    warn(messageOf(error));
  }
}

const groups = new WeakMap<View, Map<string | null, Note[]>>();

/** A view's notes by the symbol that they are on or involve. Those on the whole file, and orphans, are under null. */
export function notesBySymbol(view: View): Map<string | null, Note[]> {
  if (groups.has(view)) return groups.get(view)!;
  const { source: { file }, outline } = view;
  const bySymbol = new Map<string | null, Note[]>();
  for (const note of view.notes) {
    const symbols = outline ? symbolsOf(note, file, outline, { involved: true }) : [];
    const names = new Set<string | null>(symbols.map(({ name }) => name));
    const isOwn = note.anchor?.file === file;
    const isOnFile = placesOf(note).some((place) => place.file === file && place.symbol === null);
    if (isOnFile || (isOwn && note.orphaned) || (names.size === 0 && (isOwn || note.kind === "cross"))) names.add(null);
    for (const name of names) bySymbol.get(name)?.push(note) ?? bySymbol.set(name, [note]);
  }
  groups.set(view, bySymbol);
  return bySymbol;
}
