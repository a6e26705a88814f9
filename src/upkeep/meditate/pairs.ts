/** Notes that may repeat or contradict each other. Likeness only raises the question; a person or a probe settles it. */
import { printAnchor } from "../../format/anchor.ts";
import { claimKey } from "../../format/claim.ts";
import type { Project } from "../../notes/project.ts";
import { withMeaning } from "../../search/meaning/mod.ts";
import { termsOf } from "../../search/terms.ts";
import type { StoredNote } from "../../notes/stored.ts";

export interface Pair<T extends StoredNote = StoredNote> {
  kind: "near-duplicate" | "contradiction";
  notes: [T, T];
}

/** The share of their words that two notes must have in common. */
const ALIKE = 0.6;
/** How alike the model must find two notes that have fewer. */
const ALIKE_IN_MEANING = 0.55;
/** Comparing takes quadratic time, and nobody reads the pairs among more notes than this on one symbol. */
const MOST_ON_A_SYMBOL = 300;
const NEGATION = /\b(?:not|no|never|cannot|neither|without)\b|n['’]t\b/gi;
/** Where two otherwise equal claims differ in one of these, at most one of them is true. */
const VALUE = /[<>!=]=?=?|-?\d+(?:\.\d+)?|\b(?:true|false|before|after|first|last|inclusive|exclusive)\b/gi;
/** Notes that quote other code or other numbers are about other things, however alike they sound. */
const PARTICULAR = /`[^`]+`|\d+/g;

/** By words, and where the model is set up, by meaning too. That is too slow for a keystroke. */
export async function findPairs<T extends StoredNote>(
  project: Project,
  notes: T[],
  progress?: (done: number, total: number) => void,
): Promise<Pair<T>[]> {
  const compared = [...new Set(neighbours(notes).flat())];
  const meansSame = compared.length === 0 ? null : await withMeaning(project, async (meaning) => {
    const vectors = await meaning.ofClaims(compared, progress);
    return (a: T, b: T) => meaning.likeness(vectors.get(a.id)!, vectors.get(b.id)!) >= ALIKE_IN_MEANING;
  });
  return pairsAmong(notes, meansSame);
}

export function pairsAmong<T extends StoredNote>(notes: T[], meansSame?: ((a: T, b: T) => boolean) | null): Pair<T>[] {
  const byMeaning = (a: T, b: T) =>
    meansSame?.(a, b) && a.status !== "refuted" && b.status !== "refuted" && !differIn(PARTICULAR, a, b)
      ? "near-duplicate"
      : null;
  const pairs = new Map<string, Pair<T>>();
  for (const group of neighbours(notes)) {
    const claims = group.map((note) => ({ note, words: wordsOf(note.text) }));
    for (const [index, a] of claims.entries()) {
      for (const b of claims.slice(index + 1)) {
        // Words decide where they can, since a model hardly notices a "not" or another number.
        const kind = a.note !== b.note && (overlap(a.words, b.words) >= ALIKE ? kindOf : byMeaning)(a.note, b.note);
        if (kind) pairs.set([a.note.id, b.note.id].sort().join(), { kind, notes: [a.note, b.note] });
      }
    }
  }
  return [...pairs.values()];
}

/** The groups of notes that share a place. */
function neighbours<T extends StoredNote>(notes: T[]): T[][] {
  const placed = notes.flatMap((note) =>
    (note.anchor ? [note.anchor] : note.refs).map(printAnchor).concat(note.kind === "preference" ? [""] : [])
      .map((place) => ({ note, place }))
  );
  return [...Map.groupBy(placed, ({ place }) => place).values()].filter((group) => group.length > 1)
    .map((group) => group.slice(-MOST_ON_A_SYMBOL).map(({ note }) => note));
}

function kindOf(a: StoredNote, b: StoredNote): Pair["kind"] | null {
  const refuted = [a, b].filter(({ status }) => status === "refuted").length;
  if (claimKey(a.text) === claimKey(b.text)) {
    return refuted === 1 ? "contradiction" : refuted === 0 && a.id !== b.id ? "near-duplicate" : null;
  }
  // Notes from the same dream were already checked for duplicates.
  if (refuted > 0 || (a.dream !== null && a.dream === b.dream)) return null;
  const isNegated = ({ text }: StoredNote) => (text.match(NEGATION)?.length ?? 0) % 2 === 1;
  return isNegated(a) !== isNegated(b) || differIn(VALUE, a, b) ? "contradiction" : "near-duplicate";
}

/** Each note has a match that the other lacks. */
function differIn(pattern: RegExp, ...notes: [StoredNote, StoredNote]): boolean {
  const [ours, theirs] = notes.map(({ text }) => new Set(text.toLowerCase().match(pattern)));
  return !ours.isSubsetOf(theirs) && !theirs.isSubsetOf(ours);
}

function wordsOf(text: string): Set<string> {
  return new Set(termsOf(text.replace(NEGATION, " ").replace(VALUE, " ")));
}

function overlap(a: Set<string>, b: Set<string>): number {
  let shared = 0;
  for (const word of a) if (b.has(word)) shared++;
  return a.size + b.size === 0 ? 1 : shared / (a.size + b.size - shared);
}
