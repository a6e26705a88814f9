/** The editor's diagnostics, for a whole project or for one change. */
import { statOf } from "../files.ts";
import { holdsNotes, isSafePath, sourceOf, subjectOf } from "../format/paths.ts";
import { LARGE_SOURCE } from "../limits.ts";
import type { Finding } from "../plugin/api.ts";
import { findingsIn, formatFindings } from "../notes/findings.ts";
import { assess, type Note, WIDTH } from "../notes/freshness/assess.ts";
import type { Project } from "../notes/project.ts";
import { NO_NOTES, type NoteFile, parseNotes, type StoredNote } from "../notes/stored.ts";
import { detached } from "../text.ts";
import { isSparse, sourceFiles } from "../upkeep/update/files.ts";
import { invariantFindings, surroundingsOf } from "./invariants.ts";
import { coverageFindings, DERIVED_PATHS, derivedProblems, layoutFindings } from "./layout.ts";
import { mayBeReworded, rewordedFindings } from "./reworded.ts";
import { scopeSince } from "./scope.ts";
import { type Acknowledged, findingsSince } from "./since.ts";

export interface CheckOptions {
  /** Keeps to what has changed since this revision. A broken shadow is reported all the same. */
  since?: string;
  /** Takes the guards that the change runs into, and that were answered. */
  acknowledged?: Acknowledged[];
  /** Gives what is to be kept of a finding in the code. A large shadow has hundreds of thousands. */
  keep?(finding: Finding): Finding;
  onProgress?(done: number, total: number): void;
}

/** Sorted by file and line. */
export async function check(
  project: Project,
  { since, acknowledged, keep, onProgress }: CheckOptions = {},
): Promise<Finding[]> {
  const { shadow } = project;
  const scope = since === undefined ? null : await scopeSince(project, since);
  const ofChange = scope ? await findingsSince(scope, acknowledged) : [];
  if (!shadow.exists()) return ofChange;
  const all = await checkAll(project, scope?.paths ?? shadow.notePaths(), { withNotes: !scope, keep, onProgress });
  const findings = scope ? [...ofChange, ...all.filter(({ code }) => code === "format" || code === "reworded")] : all;
  return findings.sort((a, b) => a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1);
}

/** It holds the notes of only a few shadow files at a time, and all those that belong to no one file. */
async function checkAll(
  project: Project,
  paths: string[],
  { withNotes, onProgress, keep = (finding) => finding }: { withNotes: boolean } & CheckOptions,
): Promise<Finding[]> {
  const { shadow, files, sources, plugins } = project;
  const isFull = withNotes && !isSparse(shadow);
  const parsed = new Map<string, NoteFile>();
  const around = surroundingsOf(project, (path) => parsed.get(path) ?? files.read(path), isFull);
  if (withNotes) await sources.warm(paths.flatMap((path) => smallSourceOf(project, path) ?? []), onProgress);

  const suspects: StoredNote[][] = [];
  const notesIn = async (some: string[]) => {
    const stored = some.map((path) => parsed.set(path, files.read(path)).get(path)!.notes);
    suspects.push(...stored.filter((notes) => mayBeReworded(project, notes)));
    const judged = stored.flat().filter((note) => withNotes || hasLostRef(project, note));
    return Map.groupBy(await assess(project, judged), ({ path }) => path);
  };
  const { general = [], ofFiles = [] } = Object.groupBy(paths, (path) => subjectOf(path) ? "ofFiles" : "general");
  const generalNotes = await notesIn(general);
  // A plugin may report findings in a file that has no notes.
  const unchecked = new Map<string, Note[]>(
    withNotes && plugins.has("diagnostics") ? (await sourceFiles(project)).map((file) => [file, []]) : [],
  );
  for (const note of withNotes ? [...generalNotes.values()].flat() : []) {
    for (const file of crossHomes(project, note)) unchecked.get(file)?.push(note) ?? unchecked.set(file, [note]);
  }

  const inShadow = [layoutFindings(project), isFull ? await coverageFindings(project) : []];
  const inCode: Finding[][] = [];
  const checkCode = async (file: string, own: Note[] = []) => {
    const others = unchecked.get(file) ?? [];
    const notes = own[0]?.path < others[0]?.path ? [...own, ...others] : [...others, ...own];
    unchecked.delete(file);
    inCode.push((await findingsIn(project, file, notes)).map(keep));
  };
  for (let at = 0; at < ofFiles.length; at += WIDTH) {
    const batch = ofFiles.slice(at, at + WIDTH);
    const notes = await notesIn(batch);
    for (const path of batch) {
      inShadow.push(await invariantFindings(around, path, notes.get(path) ?? []));
      if (withNotes && notes.has(path)) await checkCode(subjectOf(path)!, notes.get(path));
      // Only its pointers matter to the files that are left.
      parsed.set(path, { ...NO_NOTES, pointsTo: parsed.get(path)!.pointsTo.map(detached) });
    }
  }
  for (const path of general) inShadow.push(await invariantFindings(around, path, generalNotes.get(path) ?? []));
  for (const file of [...unchecked.keys()]) await checkCode(file);
  return [...inShadow, await rewordedFindings(project, suspects.flat()), ...inCode].flat();
}

/** A larger one is parsed only if it has notes. */
function smallSourceOf({ shadow }: Project, path: string): string | null {
  const file = sourceOf(path);
  return file !== null && (statOf(`${shadow.root}/${file}`)?.size ?? 0) <= LARGE_SOURCE ? file : null;
}

/** The files that show a cross-cutting note: its refs that exist, or the first ref if none does. */
function crossHomes(project: Project, note: Note): string[] {
  const named = [...new Set(note.refs.map(({ file }) => file))];
  const present = named.filter((file) => isThere(project, file));
  return present.length > 0 ? present : named.filter(isSafePath).slice(0, 1);
}

function hasLostRef(project: Project, { refs }: StoredNote): boolean {
  return refs.some(({ file }) => !isThere(project, file));
}

function isThere({ shadow }: Project, file: string): boolean {
  return isSafePath(file) && (statOf(`${shadow.root}/${file}`) !== null || shadow.checkout.isLeftOut(file));
}

/** The findings within one file of the shadow, given its text as an editor holds it. */
export async function shadowFindings(project: Project, path: string, text: string): Promise<Finding[]> {
  if (DERIVED_PATHS.includes(path)) return formatFindings(project, path, derivedProblems(path, text));
  if (!holdsNotes(path)) return [];
  const file = parseNotes(path, text);
  const read = (other: string) => other === path ? file : project.files.read(other);
  const around = surroundingsOf(project, read, !isSparse(project.shadow));
  return await invariantFindings(around, path, await assess(project, file.notes));
}
