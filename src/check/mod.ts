/** The editor's diagnostics, for a whole project or for one change. */
import { statOf } from "../files.ts";
import { holdsNotes, isSafePath, sourceOf } from "../format/paths.ts";
import type { Finding } from "../plugin/api.ts";
import { findingsIn, formatFindings } from "../notes/findings.ts";
import { assess, type Note } from "../notes/freshness/assess.ts";
import type { Project } from "../notes/project.ts";
import { parseNotes, type StoredNote } from "../notes/stored.ts";
import { isSparse, sourceFiles } from "../upkeep/update/files.ts";
import { checksHeadings, invariantFindings, surroundingsOf } from "./invariants.ts";
import { coverageFindings, DERIVED_PATHS, derivedProblems, layoutFindings } from "./layout.ts";
import { rewordedFindings } from "./reworded.ts";
import { type Acknowledged, findingsSince } from "./since.ts";

export interface CheckOptions {
  /** Keeps to what has changed since this revision. A broken shadow is reported all the same. */
  since?: string;
  /** Takes the guards that the change runs into, and that were answered. */
  acknowledged?: Acknowledged[];
  onProgress?(done: number, total: number): void;
}

/** Sorted by file and line. */
export async function check(
  project: Project,
  { since, acknowledged, onProgress }: CheckOptions = {},
): Promise<Finding[]> {
  const ofChange = since === undefined ? null : await findingsSince(project, since, acknowledged);
  if (!project.shadow.exists()) return ofChange ?? [];
  const all = await checkAll(project, { withNotes: !ofChange, onProgress });
  const findings = ofChange
    ? [...ofChange, ...all.filter(({ code }) => code === "format" || code === "reworded")]
    : all;
  return findings.sort((a, b) => a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1);
}

async function checkAll(
  project: Project,
  { withNotes, onProgress }: { withNotes: boolean } & CheckOptions,
): Promise<Finding[]> {
  const { shadow, files, sources, plugins } = project;
  const isFull = withNotes && !isSparse(shadow);
  const parsed = new Map(shadow.notePaths().map((path) => [path, files.read(path)]));
  const around = surroundingsOf(project, (path) => parsed.get(path) ?? files.read(path), isFull);
  const stored = (path: string) => parsed.get(path)!.notes.filter((note) => withNotes || hasLostRef(project, note));
  const paths = [...parsed.keys()];
  const needed = paths.filter((path) => stored(path).length > 0 || checksHeadings(around, path));
  await sources.warm(needed.flatMap((path) => sourceOf(path) ?? []), onProgress);

  const notes = await assess(project, paths.flatMap(stored));
  const byPath = Map.groupBy(notes, ({ path }) => path);
  const findings = [layoutFindings(project), isFull ? await coverageFindings(project) : []];
  for (const path of paths) findings.push(await invariantFindings(around, path, byPath.get(path) ?? []));
  findings.push(await rewordedFindings(project, paths.flatMap((path) => parsed.get(path)!.notes)));
  if (!withNotes) return findings.flat();

  // A plugin may report findings in a file that has no notes.
  const byFile = new Map<string, Note[]>(
    plugins.has("diagnostics") ? (await sourceFiles(project)).map((file) => [file, []]) : [],
  );
  for (const note of notes) {
    const homes = note.anchor ? [note.anchor.file] : crossHomes(project, note);
    for (const file of homes) byFile.get(file)?.push(note) ?? byFile.set(file, [note]);
  }
  for (const [file, notes] of byFile) findings.push(await findingsIn(project, file, notes));
  return findings.flat();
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
