/** The edit guard of an open file, whose notes may move while it is open. */
import type { SourceFile } from "../code/sources.ts";
import { symbolsOf } from "../notes/find.ts";
import type { Note } from "../notes/freshness/assess.ts";
import { guardFindings, mayGuard } from "../notes/guard.ts";
import type { Project } from "../notes/project.ts";
import { isRegressed } from "../notes/rank.ts";
import type { StoredNote } from "../notes/stored.ts";
import type { Finding } from "../plugin/api.ts";
import type { Followed } from "../upkeep/pending/notes.ts";

/** A text of the file that has a note's code, and the note's places as that text names them. */
interface Sighting extends Pick<StoredNote, "anchor" | "refs"> {
  source: SourceFile;
}

/** By the text that a file was opened with, and by id: where each moved note was first seen. */
const sightings = new WeakMap<SourceFile, Map<string, Sighting>>();

/** Code that was renamed since `opened` is guarded under its old name, and code that has arrived from its arrival on. */
export async function guardsOf(
  project: Project,
  notes: Followed<Note>[],
  opened: SourceFile,
  after: SourceFile,
): Promise<Finding[]> {
  // A note that has regressed shows that among the file's own findings.
  const guard = (before: SourceFile, notes: Note[]) =>
    guardFindings(project, notes.filter((note) => note.status !== "refuted" || !isRegressed(note)), {
      before,
      after,
      by: "person",
    });
  if (!notes.some((note) => note.written && mayGuard(note))) return await guard(opened, notes);

  const seen = sightings.get(opened) ?? sightings.set(opened, new Map()).get(opened)!;
  const byBefore = new Map<SourceFile, Note[]>([[opened, []]]);
  for (const note of notes) {
    const first = note.written && mayGuard(note) && (seen.get(note.id) ?? await sightingOf(note, opened, after));
    if (first) seen.set(note.id, first);
    const { source, anchor, refs } = first || { ...note, source: opened };
    if (!byBefore.has(source)) byBefore.set(source, []);
    byBefore.get(source)!.push({ ...note, anchor, refs });
  }
  const [main, ...later] = await Promise.all([...byBefore].map(([before, group]) => guard(before, group)));
  // A plugin's own warnings are those on the edit as a whole.
  return [
    ...main,
    ...later.flat().filter(({ id }) => id !== null && seen.has(id) && !main.some((own) => own.id === id)),
  ];
}

async function sightingOf(note: Followed<Note>, opened: SourceFile, now: SourceFile): Promise<Sighting | null> {
  for (const [source, { anchor, refs }] of [[opened, note.written!], [opened, note], [now, note]] as const) {
    const placed = { kind: note.kind, anchor, refs, orphaned: false };
    if (symbolsOf(placed, source.file, await source.outline(), { involved: true }).length > 0) {
      return { source, anchor, refs };
    }
  }
  return null;
}
