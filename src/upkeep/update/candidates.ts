/** Homes to offer for a note whose code is gone. */
import { lastPart } from "../../code/renames/words.ts";
import { type Anchor, printAnchor } from "../../format/anchor.ts";
import type { Note } from "../../notes/freshness/assess.ts";
import type { Project } from "../../notes/project.ts";
import { Follower } from "./follow.ts";
import { nameLikeness } from "./likeness.ts";
import { timelineOf, withBuffers } from "./scope.ts";
import { current, printFor } from "./whereabouts.ts";

export interface Candidate {
  anchor: Anchor;
  /** The place that is gone: the note's own, or a ref of a cross-cutting note. `move` takes it. */
  from: Anchor;
  /** How alike the code is, from 0 to 1; null where only the name is alike. */
  likeness: number | null;
}

/** Best first; empty for a note that has its home. Unsaved buffers count. */
export async function candidatesFor(project: Project, note: Note, limit = 5): Promise<Candidate[]> {
  const places = note.anchor ? (note.orphaned ? [note.anchor] : []) : note.goneRefs;
  if (places.length === 0) return [];
  const timeline = await withBuffers(project, await timelineOf(project), places.map(({ file }) => file));
  const follower = new Follower(project, timeline);
  const candidates = new Map<string, Candidate>();
  for (const from of places) {
    const { homes } = await follower.trace(from, printFor(note, from));
    for (const { anchor, likeness } of [...homes, ...await namesakes(project, from)]) {
      const key = `${printAnchor(from)} ${printAnchor(anchor)}`;
      if (!candidates.has(key)) candidates.set(key, { anchor, from, likeness });
    }
  }
  return [...candidates.values()].slice(0, limit);
}

/** Symbols of the same file with much the same name. */
async function namesakes(project: Project, { file, symbol }: Anchor): Promise<Omit<Candidate, "from">[]> {
  const outline = symbol !== null && await (await current(project, file))?.outline();
  if (!outline) return [];
  return outline.symbols.map(({ name }) => ({ name, score: nameLikeness(lastPart(name), lastPart(symbol)) }))
    .filter(({ score }) => score >= 0.5).sort((a, b) => b.score - a.score)
    .map(({ name }) => ({ anchor: { file, symbol: name }, likeness: null }));
}
