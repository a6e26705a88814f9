/** Finding notes: by file, all of them, and by id. */
import { UserError } from "../errors.ts";
import { type Anchor, resolveSymbol } from "../format/anchor.ts";
import { haveSameText } from "../format/claim.ts";
import { readEvent } from "../format/ledger.ts";
import { UNSETTLED } from "../format/lines.ts";
import { LEDGER_FOLDER, PREFERENCES_PATH, SHADOW_FOLDER, shadowPathOf } from "../format/paths.ts";
import { packageAt, PACKAGES_FOLDER } from "../format/packages.ts";
import type { CodeSymbol, Outline } from "../symbols/types.ts";
import { decode } from "../text.ts";
import { assess, type Note } from "./freshness/assess.ts";
import type { Project } from "./project.ts";
import { byTrust } from "./rank.ts";
import { idIn, placesOf, type StoredNote } from "./stored.ts";
import { lazy } from "../lazy.ts";

/**
 * The notes that are about a file or name it: its own, cross-cutting ones, and those that involve it.
 * With `linked: false` only its own shadow and what that points to is read.
 */
export function storedAbout(project: Project, file: string, { linked = true } = {}): StoredNote[] {
  return storedAmong(project, file, linked ? project.referrers.into(file) : []);
}

/** A file's own notes, and those that name it in the shadow files that it points to or in `referrers`. */
function storedAmong({ files }: Project, file: string, referrers: string[]): StoredNote[] {
  const path = shadowPathOf(file);
  const own = files.read(path);
  const others = new Set([...own.pointsTo, ...referrers]);
  others.delete(path);
  const namesFile = (note: StoredNote) => note.refs.some((ref) => ref.file === file);
  return [...own.notes, ...[...others].flatMap((other) => files.read(other).notes.filter(namesFile))];
}

/** The notes that are on one symbol, given by its full name. One that only involves it says nothing to its callers. */
export async function storedOn(
  project: Project,
  { file, symbol }: Anchor,
  wanted: (note: StoredNote) => boolean = () => true,
): Promise<StoredNote[]> {
  const stored = storedAmong(project, file, project.referrers.crossInto(file)).filter(wanted);
  if (stored.length === 0) return [];
  const symbols = (await project.sources.get(file)?.outline())?.symbols ?? [];
  return stored.filter(({ anchor, refs }) =>
    (anchor ? [anchor] : refs).some((place) =>
      place.file === file && place.symbol !== null && resolveSymbol(symbols, place.symbol)[0]?.name === symbol
    )
  );
}

export function notesAbout(project: Project, file: string, options?: { linked?: boolean }): Promise<Note[]> {
  return assess(project, storedAbout(project, file, options));
}

/** All that is known at a file or a symbol, in trust order. A class takes in its members. */
export async function notesAt(project: Project, { file, symbol }: Anchor): Promise<Note[]> {
  readWarning(project, shadowPathOf(file));
  const notes = await notesAbout(project, file);
  if (symbol === null) return notes.sort(byTrust);
  const source = project.shadow.checkout.isLeftOut(file) ? null : project.sources.get(file);
  const symbols = (await source?.outline())?.symbols ?? [];
  const fullName = (name: string) => resolveSymbol(symbols, name)[0]?.name ?? name;
  const wanted = fullName(symbol);
  const isHere = (place: Anchor) =>
    place.file === file && place.symbol !== null && `${fullName(place.symbol)}.`.startsWith(`${wanted}.`);
  return notes.filter((note) => placesOf(note).some(isHere)).sort(byTrust);
}

/** The symbols of a file that a note is on. `involved` adds those that it only names under "Also involves". */
export function symbolsOf(
  note: Pick<Note, "kind" | "anchor" | "refs" | "orphaned">,
  file: string,
  outline: Outline,
  { involved = false } = {},
): CodeSymbol[] {
  const own = note.anchor && !note.orphaned ? [note.anchor] : [];
  const places = [...own, ...involved || note.kind === "cross" ? note.refs : []];
  const found = places.flatMap((place) =>
    place.file === file && place.symbol !== null ? resolveSymbol(outline.symbols, place.symbol) : []
  );
  return found.length > 1 ? [...new Set(found)] : found;
}

export function preferences(project: Project): Promise<Note[]> {
  return assess(project, project.files.read(PREFERENCES_PATH).notes);
}

export const loadLinked = () => lazy<typeof import("./linked/notes.ts")>("./linked/notes.ts", import.meta);

/** A project with no shadow of its own may still have linked ones. */
export async function hasAnyShadow(project: Project): Promise<boolean> {
  return project.shadow.exists() || (await loadLinked()).linkedProjects(project).length > 0;
}

/** Ours, and then those of linked shadows. */
export async function allPreferences(project: Project): Promise<Note[]> {
  return withoutTwins([...await preferences(project), ...await (await loadLinked()).linkedPreferences(project)]);
}

/** Where shadows have one claim in one place, the first counts, so that our verdict stands over a linked one. */
export function withoutTwins(notes: Note[]): Note[] {
  return [...Map.groupBy(notes, ({ id }) => id).values()].map(([first]) => first);
}

/** Every note as it is stored. A file that cannot be read whole is warned of. */
export function allStored(project: Project): StoredNote[] {
  return project.shadow.notePaths().flatMap((path) => readWarning(project, path));
}

export function storedOnPackages({ shadow, files }: Project): StoredNote[] {
  return shadow.list(PACKAGES_FOLDER).filter(packageAt).flatMap((path) => files.read(path).notes);
}

/** A file's notes, with a warning if it cannot be read, or if conflict markers may part a note from its metadata. */
function readWarning({ files, warn }: Project, path: string): StoredNote[] {
  const { notes, problems } = files.read(path);
  const grave = problems.find(({ message }) => notes.length === 0 || message === UNSETTLED);
  if (grave) warn(`${SHADOW_FOLDER}/${path}: ${grave.message}`);
  return notes;
}

/** As `assess`, for notes from all over the shadow. */
export async function assessMany(
  project: Project,
  notes: StoredNote[],
  onProgress?: (done: number, total: number) => void,
): Promise<Note[]> {
  await project.sources.warm([...new Set(notes.flatMap((note) => note.anchor?.file ?? []))], onProgress);
  return await assess(project, notes);
}

/** The note that an id means, also where it has moved since. `near` is a file to look at before all others. */
export async function findNote(project: Project, id: string, near?: string): Promise<Note> {
  let found = near ? storedAbout(project, near).find((note) => note.id === id) : undefined;
  if (!found && /^[0-9a-z]{12}$/.test(id)) found = successors(project)(id);
  const origin = !found && (await loadLinked()).originOf(project, id);
  if (origin) {
    throw new UserError(`Note ${id} is from the linked shadow ${origin}, which is read-only here; change it there.`);
  }
  if (!found) throw new UserError(`No note has the id ${JSON.stringify(id)}; \`shadow-ls list\` shows each note's id.`);
  return (await assess(project, [found]))[0];
}

/** Reads the whole shadow once, and gives the note that each id means today. */
export function successors(project: Project): (id: string) => StoredNote | undefined {
  const { shadow } = project;
  const all = allStored(project);
  let ledgers: string[] | undefined;
  const read = () => shadow.list(LEDGER_FOLDER).map((path) => decode(shadow.readBytes(path)!));
  return (id) => all.find((note) => note.id === id) ?? successorOf(ledgers ??= read(), id, all);
}

/** Follows the ledgers' links from an old id. A note that was moved by hand is found by its text, if that is unique. */
function successorOf(ledgers: string[], id: string, all: StoredNote[]): StoredNote | undefined {
  const ids = new Set([id]);
  let isForgotten = false;
  for (const old of ids) {
    const lines = ledgers.filter((text) => text.includes(old)).flatMap((text) => text.split("\n"));
    for (const event of lines.filter((line) => line.includes(old)).map(readEvent)) {
      if (event?.type === "moved" && event.from?.id === old) ids.add(event.id);
      isForgotten ||= event?.type === "forgotten";
    }
  }
  const linked = all.find((note) => ids.has(note.id));
  const alike = all.filter((note) => haveSameText(idIn(note.path, note.anchor, note.text), id));
  return linked ?? (alike.length === 1 && !isForgotten ? alike[0] : undefined);
}
