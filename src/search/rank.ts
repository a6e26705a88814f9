/** Joins two rankings of a shadow's notes: by shared words, and where the model is set up, by meaning. */
import type { Project } from "../notes/project.ts";
import { type Hit, type Hits, type Listed, NoteIndex } from "./index.ts";
import { withMeaning } from "./meaning/mod.ts";
import { mentionsIn } from "./mentions.ts";

/** What the best match by words gets, beside a likeness of 0 to 1. */
const WORDS = 0.15;
/** What a note gets for holding the whole text. Those that hold a name or a path from it share as much. */
const EXACT = 1;
/** A note that shares no word must be this like the text, and among this many of the most alike. */
const LEAST_LIKENESS = 0.2;
const MOST_BY_MEANING = 50;
const MOST_BY_WORDS = 1000;
const MOST_NAMES = 8;
const WRITTEN_AS_CODE = /\w[._/]\w|\p{Ll}\p{Lu}/u;

export interface Closeness {
  notes: Listed[];
  /** Of each of those notes to the text. */
  likeness: Float64Array;
}

/** Null where words must do. */
export function closenessTo(project: Project, text: string): Promise<Closeness | null> {
  return withMeaning(project, async (meaning) => {
    // One name or path is looked up, and has no meaning to compare.
    if (!/\s/.test(text.trim()) && WRITTEN_AS_CODE.test(text)) return null;
    const ready = project.shadow.exists() && await meaning.ready(text);
    if (!ready) return null;
    const { asked, notes, vectors } = ready;
    const likeness = Float64Array.from(
      notes,
      ({ id }) => vectors.has(id) ? meaning.likeness(asked, vectors.get(id)!) : 0,
    );
    return { notes, likeness };
  });
}

export function rank(
  index: NoteIndex,
  text: string,
  closeness: Closeness | null,
  { limit, refuted }: { limit: number; refuted: boolean },
): Hits {
  if (!closeness) return index.find(text, { limit, refuted });
  const { notes, likeness } = closeness;
  const words = index.find(text, { limit: Math.max(limit, MOST_BY_WORDS), refuted });
  const scores = new Map(words.hits.map(({ id, score }) => [id, WORDS * score / words.hits[0].score]));
  const { files, names } = mentionsIn(text);
  const spelt = new Set([...files.map(({ path }) => path), ...names].filter((name) => WRITTEN_AS_CODE.test(name)));
  for (const exact of [text, ...[...spelt].slice(0, MOST_NAMES)]) {
    const ids = index.holding(exact).filter((id) => scores.has(id));
    for (const id of ids) scores.set(id, scores.get(id)! + EXACT / (exact === text ? 1 : Math.sqrt(ids.length)));
  }

  const isOffered = (at: number) => refuted || !notes[at].refuted;
  const least = Math.max(LEAST_LIKENESS, likeness.filter((_, at) => isOffered(at)).sort().at(-MOST_BY_MEANING) ?? 0);
  const hits: Hit[] = [];
  for (const [at, { path, id }] of notes.entries()) {
    if (!scores.has(id) && !(isOffered(at) && likeness[at] >= least)) continue;
    hits.push({ path, id, score: Math.max(likeness[at], 0) + (scores.get(id) ?? 0) });
  }
  hits.sort((a, b) => b.score - a.score);
  return { hits: hits.slice(0, limit), total: Math.max(hits.length, words.total) };
}
