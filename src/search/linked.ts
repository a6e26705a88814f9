import { fromLinks } from "../notes/linked/notes.ts";
import type { Note } from "../notes/freshness/assess.ts";
import type { Project } from "../notes/project.ts";
import { isLive } from "../notes/rank.ts";
import { loadLinkedCode } from "../notes/target.ts";
import { NoteIndex, storedAt } from "./index.ts";

/** Of one shadow's matches, only this many are looked at. */
const MOST_HITS = 500;

/** The live notes of linked shadows that match a text and bear on this project, best first. */
export async function searchLinked(project: Project, text: string, { all = false, share = 0 } = {}): Promise<Note[]> {
  const scores = new Map<string, number>();
  const notes = await fromLinks(project, async (linked) => {
    const { hits } = NoteIndex.use(linked, (index) => index.find(text, { limit: MOST_HITS, refuted: all }));
    for (const { id, score } of hits) scores.set(id, score);
    const stored = await (await loadLinkedCode()).bearingOn(project, linked, storedAt(linked, hits));
    return stored.filter(({ id }) => scores.get(id)! >= share * scores.get(stored[0].id)!);
  });
  return notes.filter((note) => all || isLive(note)).sort((a, b) => scores.get(b.id)! - scores.get(a.id)!);
}
