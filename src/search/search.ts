import { assess, type Note } from "../notes/freshness/assess.ts";
import type { Project } from "../notes/project.ts";
import { isLive } from "../notes/rank.ts";
import { withoutTwins } from "../notes/find.ts";
import { NoteIndex, storedAt } from "./index.ts";
import { searchLinked } from "./linked.ts";
import { type Closeness, closenessTo, rank } from "./rank.ts";

export interface Found {
  /** Best first. */
  notes: Note[];
  /** Counts those past the limit too. */
  total: number;
}

/** Ranked notes for any plain text. Refuted and expired ones come only with `all`, and linked ones after ours. */
export async function search(project: Project, query: string, { limit = 20, all = false } = {}): Promise<Found> {
  const own = await searchOwn(project, query, { limit, all }, await closenessTo(project, query));
  const notes = withoutTwins([...own.notes, ...await searchLinked(project, query, { all })]);
  return { notes: notes.slice(0, limit), total: own.total + notes.length - own.notes.length };
}

/** By words alone, unless it is given `closeness`. */
export async function searchOwn(
  project: Project,
  query: string,
  { limit = 20, all = false } = {},
  closeness: Closeness | null = null,
): Promise<Found> {
  // Only the code says which notes have expired, so more are asked for until enough are left.
  for (let asked = limit;; asked *= 4) {
    const { hits, total } = NoteIndex.use(
      project,
      (index) => rank(index, query, closeness, { limit: asked, refuted: all }),
    );
    const notes = (await assess(project, storedAt(project, hits))).filter((note) => all || isLive(note));
    if (notes.length >= limit || hits.length === total || hits.length < asked) {
      return { notes: notes.slice(0, limit), total: total - (hits.length - notes.length) };
    }
  }
}
