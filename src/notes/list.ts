import type { Note } from "./freshness/assess.ts";
import { allStored, assessMany } from "./find.ts";
import type { Project } from "./project.ts";

/** A note must have one of the values in each list that is given and not empty. */
export interface Filter {
  label?: string[];
  status?: string[];
  source?: string[];
  freshness?: string[];
  /** Only this many, the newest first. */
  recent?: number;
}

export async function listNotes(
  project: Project,
  { label, status, source, freshness, recent }: Filter,
  onProgress?: (done: number, total: number) => void,
): Promise<{ notes: Note[]; total: number }> {
  const passes = (wanted: string[] | undefined, ...values: string[]) =>
    !wanted?.length || values.some((value) => wanted.includes(value));
  const stored = allStored(project).filter((note) =>
    passes(label, ...note.labels) && passes(status, note.status) && passes(source, note.source)
  );
  const notes = (await assessMany(project, stored, onProgress)).filter((note) => passes(freshness, note.freshness));
  if (recent === undefined) return { notes, total: notes.length };
  const dated = notes.map((note) => ({ note, time: learnedAt(project, note) }));
  const newest = dated.sort((a, b) => b.time - a.time || b.note.line - a.note.line).slice(0, recent);
  return { notes: newest.map(({ note }) => note), total: notes.length };
}

/** When a note was made, as `Date.now()` counts: by the ledger, else by git, else by its file's date. */
export function learnedAt({ shadow }: Project, { history, baseline, path }: Note): number {
  const at = history.recordedAt ?? baseline?.at;
  return at ? Date.parse(at) : shadow.info(path)?.mtime?.getTime() ?? 0;
}
