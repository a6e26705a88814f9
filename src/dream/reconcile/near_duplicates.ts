/** Dreams often find one thing twice, in other words. */
import { printAnchor } from "../../format/anchor.ts";
import type { Project } from "../../notes/project.ts";
import type { StoredNote } from "../../notes/stored.ts";
import { findPairs } from "../../upkeep/meditate/pairs.ts";
import type { Landed } from "./merge.ts";
import type { Reconciliation } from "./types.ts";

/** For each new note, the earliest one at its place that may say the same. */
export async function nearDuplicatesOf(project: Project, landed: Landed[]): Promise<Reconciliation["nearDuplicates"]> {
  const added = landed.flatMap(({ notes }) => notes).filter(({ outcome }) => outcome === "added").map(({ note }) =>
    note
  );
  const placeOf = ({ anchor, path }: StoredNote) => anchor ? printAnchor(anchor) : path;
  const [ids, places] = [new Set(added.map(({ id }) => id)), new Set(added.map(placeOf))];
  const older = [...new Set(added.map(({ path }) => path))].flatMap((path) => project.files.read(path).notes)
    .filter((note) => !ids.has(note.id) && places.has(placeOf(note)));
  const pairs = (await findPairs(project, [...older, ...added]))
    .filter(({ kind, notes: [, later] }) => kind === "near-duplicate" && ids.has(later.id));
  return [...Map.groupBy(pairs, ({ notes: [, later] }) => later.id)]
    .map(([drop, [{ notes: [earlier] }]]) => ({ keep: earlier.id, drop }));
}
