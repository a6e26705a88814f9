/** Notes that may repeat or contradict each other. Shared words only raise the question; a person or a probe settles it. */
import { printAnchor } from "../../format/anchor.ts";
import { claimKey } from "../../format/claim.ts";
import { termsOf } from "../../search/terms.ts";
import type { StoredNote } from "../../notes/stored.ts";

export interface Pair<T extends StoredNote = StoredNote> {
  kind: "near-duplicate" | "contradiction";
  notes: [T, T];
}

/** The share of their words that two notes must have in common. */
const ALIKE = 0.6;
/** Comparing takes quadratic time, and nobody reads the pairs among more notes than this on one symbol. */
const MOST_ON_A_SYMBOL = 300;
const NEGATION = /\b(?:not|no|never|cannot|neither|without)\b|n['’]t\b/gi;
/** Where two otherwise equal claims differ in one of these, at most one of them is true. */
const VALUE = /[<>!=]=?=?|-?\d+(?:\.\d+)?|\b(?:true|false|before|after|first|last|inclusive|exclusive)\b/gi;

export function pairsAmong<T extends StoredNote>(notes: T[]): Pair<T>[] {
  const placed = notes.flatMap((note) =>
    (note.anchor ? [note.anchor] : note.refs).map(printAnchor).concat(note.kind === "preference" ? [""] : [])
      .map((place) => ({ note, place }))
  );
  const pairs = new Map<string, Pair<T>>();
  for (const group of Map.groupBy(placed, ({ place }) => place).values()) {
    if (group.length < 2) continue;
    const claims = group.slice(-MOST_ON_A_SYMBOL).map(({ note }) => ({ note, words: wordsOf(note.text) }));
    for (const [index, a] of claims.entries()) {
      for (const b of claims.slice(index + 1)) {
        const kind = a.note !== b.note && overlap(a.words, b.words) >= ALIKE && kindOf(a.note, b.note);
        if (kind) pairs.set([a.note.id, b.note.id].sort().join(), { kind, notes: [a.note, b.note] });
      }
    }
  }
  return [...pairs.values()];
}

function kindOf(a: StoredNote, b: StoredNote): Pair["kind"] | null {
  const refuted = [a, b].filter(({ status }) => status === "refuted").length;
  if (claimKey(a.text) === claimKey(b.text)) {
    return refuted === 1 ? "contradiction" : refuted === 0 && a.id !== b.id ? "near-duplicate" : null;
  }
  // Notes from the same dream were already checked for duplicates.
  if (refuted > 0 || (a.dream !== null && a.dream === b.dream)) return null;
  const isNegated = ({ text }: StoredNote) => (text.match(NEGATION)?.length ?? 0) % 2 === 1;
  const [ours, theirs] = [a, b].map(({ text }) => new Set(text.toLowerCase().match(VALUE)));
  const valuesDiffer = !ours.isSubsetOf(theirs) && !theirs.isSubsetOf(ours);
  return isNegated(a) !== isNegated(b) || valuesDiffer ? "contradiction" : "near-duplicate";
}

function wordsOf(text: string): Set<string> {
  return new Set(termsOf(text.replace(NEGATION, " ").replace(VALUE, " ")));
}

function overlap(a: Set<string>, b: Set<string>): number {
  let shared = 0;
  for (const word of a) if (b.has(word)) shared++;
  return a.size + b.size === 0 ? 1 : shared / (a.size + b.size - shared);
}
