/** The guards of an open file, whose notes may move while it is open. */
import { committedVersion } from "../code/codebase.ts";
import { FileDiff } from "../code/file_diff.ts";
import { loadRenames } from "../code/renames/lazily.ts";
import type { Change } from "../code/renames/mod.ts";
import { unlessRefused } from "../errors.ts";
import { parseAnchor, resolveSymbol } from "../format/anchor.ts";
import type { Fingerprint } from "../format/ledger.ts";
import { guardCalls } from "../notes/call_guard.ts";
import type { SourceFile } from "../code/sources.ts";
import { symbolsOf } from "../notes/find.ts";
import type { Note } from "../notes/freshness/assess.ts";
import { guardFindings, mayGuard } from "../notes/guard.ts";
import type { Project } from "../notes/project.ts";
import { isRegressed } from "../notes/rank.ts";
import type { StoredNote } from "../notes/stored.ts";
import type { Finding } from "../plugin/api.ts";
import { type Followed, notesOnAfter } from "../upkeep/pending/notes.ts";
import type { Moves } from "../upkeep/update/moves.ts";

/** A text of the file that has a note's code, and the note's places as that text names them. */
interface Sighting extends Pick<StoredNote, "anchor" | "refs"> {
  source: SourceFile;
}

/** By the text that a file was opened with, and by the first id: where each moved note was first seen. */
const sightings = new WeakMap<SourceFile, Map<string, Sighting>>();

/** Code that was renamed since `opened` is guarded under its old name, and code that has arrived from its arrival on. */
export async function guardsOf(
  project: Project,
  notes: Followed<Note>[],
  opened: SourceFile,
  after: SourceFile,
): Promise<Finding[]> {
  // A note that has regressed shows that among the file's own findings.
  let committed: Promise<SourceFile | null> | undefined;
  const isBack = async (before: SourceFile, name: string | null) => {
    const head = await (committed ??= committedVersion(project, after.file).catch(project.warnOfGit));
    return head !== null && head.text !== before.text && await isAsCommitted(project, { before: head, after }, name);
  };
  const guard = (before: SourceFile, notes: Note[]) =>
    guardFindings(project, notes.filter((note) => note.status !== "refuted" || !isRegressed(note)), {
      before,
      after,
      by: "person",
      isSettled: async (note, name) => await isAsNoted(note, after, name) || await isBack(before, name),
    });
  if (!notes.some(isFollowed)) return await guard(opened, notes);

  const seen = sightings.get(opened) ?? sightings.set(opened, new Map()).get(opened)!;
  const byBefore = new Map<SourceFile, Note[]>([[opened, []]]);
  for (const note of notes) {
    const key = note.history.firstId ?? note.id;
    const first = isFollowed(note) && (seen.get(key) ?? await sightingOf(note, opened, after));
    if (first) seen.set(key, first);
    const { source, anchor, refs } = first || { ...note, source: opened };
    if (!byBefore.has(source)) byBefore.set(source, []);
    byBefore.get(source)!.push({ ...note, anchor, refs });
  }
  const [main, ...later] = await Promise.all([...byBefore].map(([before, group]) => guard(before, group)));
  // A plugin's own warnings are those on the edit as a whole.
  return [
    ...main,
    ...later.flat().filter(({ id }) => notes.some((note) => note.id === id) && !main.some((own) => own.id === id)),
  ];
}

/** A guarding note that has moved with its code, or is about to. */
function isFollowed(note: Followed<Note>): boolean {
  return mayGuard(note) && Boolean(note.written || note.baseline?.fingerprints.some(({ now }) => now));
}

async function sightingOf(note: Followed<Note>, opened: SourceFile, now: SourceFile): Promise<Sighting | null> {
  for (const [source, { anchor, refs }] of [[opened, note.written ?? note], [opened, note], [now, note]] as const) {
    const placed = { kind: note.kind, anchor, refs, orphaned: false };
    if (symbolsOf(placed, source.file, await source.outline(), { involved: true }).length > 0) {
      return { source, anchor, refs };
    }
  }
  return null;
}

/** Whether a symbol has the code that a note was made on, or last confirmed on. */
async function isAsNoted(note: Note, source: SourceFile, name: string | null): Promise<boolean> {
  const { symbols } = await source.outline();
  const isOfSymbol = ({ anchor, now }: Fingerprint) => {
    const { file, symbol } = parseAnchor(now ?? anchor);
    return file === source.file && symbol !== null && resolveSymbol(symbols, symbol)[0]?.name === name;
  };
  const noted = note.baseline?.fingerprints.find(isOfSymbol);
  // A note that is in neither the ledger nor a commit may be held against whatever was last saved.
  return Boolean(noted && (note.history.baseline || noted.commit)) && note.freshness !== "unknown" &&
    !note.orphaned && !note.changed.some(isOfSymbol);
}

/** Whether a symbol has the code that HEAD has, under whatever name. Null asks about the whole file. */
async function isAsCommitted(project: Project, { before, after }: Change, name: string | null): Promise<boolean> {
  const { nameAfter, onlyRenames } = await loadRenames();
  const was = name && await nameAfter({ before: after, after: before }, name);
  if (name !== null && was === null) return false;
  return !new FileDiff(before, await before.outline(), after, await after.outline()).changes(was) ||
    (was !== null && Boolean(await onlyRenames(project, { before, after }, was).catch(project.warnOfGit)));
}

/** The guarded calls that are new both to the opened text and to HEAD, unless they came to a new file from another. */
export async function callGuardsOf(
  project: Project,
  moves: Moves,
  opened: SourceFile,
  after: SourceFile,
): Promise<Finding[]> {
  const find = notesOnAfter(moves);
  const added = (await guardCalls(project, [{ before: opened, after }], { find })).map(({ finding }) => finding);
  if (added.length === 0 || !project.shadow.git) return added;
  const { sources } = project;
  const sinceCommit = async (source: SourceFile) => ({
    before: await committedVersion(project, source.file) ?? sources.of(source.file, ""),
    after: source,
  });
  // An editor makes the file that code moves to, and then fills it.
  const others = opened.text === "" ? sources.buffers.filter(({ file }) => file !== after.file) : [];
  const edits = await Promise.all([after, ...others].map(sinceCommit)).catch(unlessRefused(null))
    .catch(project.warnOfGit);
  if (!edits || (others.length === 0 && edits[0].before.text === opened.text)) return added;
  const uncommitted = (await guardCalls(project, edits, { find })).map(({ finding }) => finding);
  return added.filter(({ id, line }) =>
    uncommitted.some((other) => other.file === after.file && other.id === id && other.line === line)
  );
}
