/** Notes as they would stand after pending moves. They keep their ids and shadow paths, so they can be acted on. */
import { isImported } from "../../code/uses/types.ts";
import { type Anchor, parseAnchor, printAnchor, resolveSymbol } from "../../format/anchor.ts";
import { storedAbout } from "../../notes/find.ts";
import { assess, judge, type Note } from "../../notes/freshness/assess.ts";
import { Versions } from "../../notes/freshness/versions.ts";
import type { Project } from "../../notes/project.ts";
import { byTrust } from "../../notes/rank.ts";
import { placesOf, type StoredNote } from "../../notes/stored.ts";
import { notesOn } from "../../notes/target.ts";
import { destination, destinations, hasMoved, type Moves, sendersTo } from "../update/moves.ts";

/** `written` is the note as the shadow has it, where that names other places. */
export type Followed<T> = T & { written?: StoredNote };

/** The notes that would be about a file after the moves: those that stay, and those that arrive. */
export function storedAfter(
  project: Project,
  moves: Moves,
  file: string,
  options?: { linked?: boolean },
): Followed<StoredNote>[] {
  const here = storedAbout(project, file, options);
  if (moves.files.size + moves.symbols.size === 0) return here;
  const ids = new Set(here.map(({ id }) => id));
  const sent = sendersTo(moves, file).flatMap((sender) => storedAbout(project, sender, options))
    .filter(({ id }) => !ids.has(id) && ids.add(id));
  return [...here, ...sent].map((note) => carried(note, moves))
    .filter((note) => placesOf(note).some((place) => place.file === file));
}

/** As `assess`, but holds each note against the code where it has gone. */
export async function assessAfter(
  project: Project,
  moves: Moves,
  stored: Followed<StoredNote>[],
): Promise<Followed<Note>[]> {
  const assessed = await assess(project, stored.map((note) => note.written ?? note));
  if (moves.files.size + moves.symbols.size === 0) return assessed;
  const notes = assessed.map((note) => withBaselineCarried(carried(note, moves), moves));
  const moved = notes.filter((note, at) => note !== assessed[at]);
  const versions = new Versions(project);
  await versions.load(moved);
  for (const note of moved) judge(note, versions);
  return notes;
}

function carried<T extends StoredNote>(note: T, moves: Moves): Followed<T> {
  if (!placesOf(note).some((place) => hasMoved(moves, place))) return note;
  const anchor = note.anchor && destination(moves, note.anchor);
  return { ...note, anchor, refs: destinations(moves, note.refs), written: note };
}

function withBaselineCarried(note: Followed<Note>, moves: Moves): Followed<Note> {
  const old = note.baseline?.fingerprints ?? [];
  const fingerprints = old.map((fingerprint) => {
    const place = parseAnchor(fingerprint.now ?? fingerprint.anchor);
    return hasMoved(moves, place) ? { ...fingerprint, now: printAnchor(destination(moves, place)) } : fingerprint;
  });
  const isSame = fingerprints.every((fingerprint, at) => fingerprint === old[at]);
  return isSame ? note : { ...note, baseline: { ...note.baseline!, fingerprints } };
}

/** The notes that the moves bring to a file or a symbol, in trust order. A class takes in its members. */
export async function notesMovedTo(
  project: Project,
  moves: Moves,
  { file, symbol }: Anchor,
): Promise<Followed<Note>[]> {
  const isHere = (place: Anchor) =>
    place.file === file && (symbol === null || `${place.symbol}.`.startsWith(`${symbol}.`));
  const stored = storedAfter(project, moves, file).filter((note) => note.written && placesOf(note).some(isHere));
  return (await assessAfter(project, moves, stored)).sort(byTrust);
}

/** As `notesOn`, with the notes that the moves bring to the symbol. */
export function notesOnAfter(moves: Moves): typeof notesOn {
  return async (project, target, wanted = () => true) => {
    const here = await notesOn(project, target, wanted);
    if (isImported(target) || sendersTo(moves, target.file).length === 0) return here;
    const symbols = (await project.sources.get(target.file)?.outline())?.symbols ?? [];
    const isHere = ({ file, symbol }: Anchor) =>
      file === target.file && symbol !== null && resolveSymbol(symbols, symbol)[0]?.name === target.symbol;
    const arriving = storedAfter(project, moves, target.file)
      .filter((note) => note.written && wanted(note) && (note.anchor ? [note.anchor] : note.refs).some(isHere));
    return [...here, ...await assessAfter(project, moves, arriving)];
  };
}
