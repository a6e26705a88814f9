/** Notes from linked shadows, as they are shown here. */
import { GitError, messageOf } from "../../errors.ts";
import type { Anchor } from "../../format/anchor.ts";
import { isOnPackage } from "../../format/packages.ts";
import { PREFERENCES_PATH } from "../../format/paths.ts";
import { assess, type Note } from "../freshness/assess.ts";
import type { Project } from "../project.ts";
import type { StoredNote } from "../stored.ts";
import { type LinkedProject, linkedProjects } from "./open.ts";

export { linkedProjects };

/** A note on a package is held against our version of it, and any other against the linked code. The order is kept. */
async function assessLinked(project: Project, linked: LinkedProject, all: StoredNote[]): Promise<Note[]> {
  // Our verdict on the same claim stands, also where it refutes.
  const stored = all.filter((note) =>
    !isOnPackage(note) || !project.files.read(note.path).notes.some(({ id }) => id === note.id)
  );
  const onPackages = await assess({ ...linked, shadow: project.shadow }, stored.filter(isOnPackage));
  const onCode = await assess(linked, stored.filter((note) => !isOnPackage(note)));
  return stored.flatMap((each) => {
    const note = (isOnPackage(each) ? onPackages : onCode).shift()!;
    if (!note.orphaned) return marked(note, linked.link.name);
    // A package need not ship its source. Any other orphan is about code that nobody can call.
    const isUnshipped = linked.link.scope === "installed" && note.anchor && !linked.sources.get(note.anchor.file);
    return isUnshipped ? marked({ ...note, orphaned: false, freshness: "unknown", changed: [] }, linked.link.name) : [];
  });
}

/** It loses all that would lead to a probe, or be taken for a file or a dream of ours. */
function marked(note: Note, origin: string): Note {
  const isVersion = (version?: string) => /^[\w.!+-]{0,80}(?:, [\w.!+-]{1,80}){0,5}$/.test(version ?? "");
  // Only a note's text is quoted to agents, so no sentence may pass as a name.
  const asName = (text: string) => text.replace(/[^\p{L}\p{N}_$@.:/~+-]+/gu, "_").slice(0, 200);
  const asPlace = ({ file, symbol }: Anchor) => ({ file: asName(file), symbol: symbol && asName(symbol) });
  return {
    ...note,
    origin,
    anchor: note.anchor && asPlace(note.anchor),
    symbol: note.symbol && asName(note.symbol),
    refs: note.anchor ? [] : note.refs.map(asPlace),
    dream: null,
    history: { ...note.history, receipt: null, dispute: null, closed: null },
    changed: note.changed.map(({ anchor, version, versionNow }) => (
      { anchor: asName(anchor), blob: null, ...isVersion(version) && { version, versionNow } }
    )),
  };
}

/** The notes that `pick` takes from each linked shadow. Someone else's fault must not take our own notes away. */
export async function fromLinks(
  project: Project,
  pick: (linked: LinkedProject) => StoredNote[] | Promise<StoredNote[]>,
): Promise<Note[]> {
  const notes: Note[] = [];
  for (const linked of linkedProjects(project)) {
    try {
      notes.push(...await assessLinked(project, linked, await pick(linked)));
    } catch (error) {
      if (error instanceof GitError) throw error;
      project.warn(`The linked shadow ${linked.link.name} cannot be read: ${messageOf(error)}`);
    }
  }
  return notes;
}

export function linkedPreferences(project: Project): Promise<Note[]> {
  return fromLinks(project, ({ files }) => files.read(PREFERENCES_PATH).notes);
}

/** The name of the linked shadow that has a note. */
export function originOf(project: Project, id: string): string | undefined {
  return linkedProjects(project).find(({ shadow, files }) =>
    shadow.notePaths().some((path) => files.read(path).notes.some((note) => note.id === id))
  )?.link.name;
}
