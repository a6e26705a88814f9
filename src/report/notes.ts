import { describeReceipt, readReceipt } from "../dream/archive/mod.ts";
import type { Receipt } from "../dream/types.ts";
import { printAnchor } from "../format/anchor.ts";
import {
  describeAuthor,
  describeReplay,
  describeTrust,
  isDisputed,
  placeOf,
  reasonOf,
  toDiscovery,
} from "../notes/describe.ts";
import type { Note } from "../notes/freshness/assess.ts";
import { learnedAt } from "../notes/list.ts";
import { pairsAmong } from "../upkeep/meditate/pairs.ts";
import type { Project } from "../notes/project.ts";
import { addProvenance, lastReplayOf } from "../notes/provenance.ts";
import { byTrust, isLive, isProtected } from "../notes/rank.ts";
import { placesOf } from "../notes/stored.ts";
import { commandsOf, nextSteps } from "../upkeep/steps.ts";
import type { Basis, PageNote } from "./data.ts";
import { markupOf } from "./markdown.ts";

/** The notes as the page shows them, in trust order. */
export async function pageNotes(project: Project, notes: Note[]): Promise<PageNote[]> {
  const steps = await nextSteps(project, notes);
  const opposed = contradictions(notes);
  const attached = new Map<Note, Receipt | null>();
  for (const note of await addProvenance(project, notes)) {
    if (note.history.receipt?.own) attached.set(note, await readReceipt(project, note.history.receipt));
  }
  const paperOf = (receipt?: Receipt | null) => receipt ? markupOf(describeReceipt(receipt)) : undefined;
  return notes.toSorted(byTrust).map((note) => {
    const { id, text, labels, status, source, freshness, history } = note;
    const { dream, receipt, conflict } = toDiscovery(note);
    const against = opposed.get(note);
    return {
      id,
      text,
      place: placeOf(note),
      files: [...new Set(placesOf(note).map(({ file }) => file))],
      labels,
      status,
      source,
      freshness,
      basis: basisOf(note),
      trust: describeTrust(note),
      at: learnedAt(project, note),
      live: isLive(note),
      involves: note.anchor && note.refs.length > 0 ? note.refs.map(printAnchor) : undefined,
      dream: dream ?? undefined,
      receipt: receipt ? { dream: receipt.dream, index: receipt.index, command: receipt.command } : undefined,
      conflict: isDisputed(note, history) ? conflict! : against && "Another note seems to say the opposite.",
      against,
      next: commandsOf(steps.get(note)!),
      reason: reasonOf(note) ?? undefined,
      author: describeAuthor(note) || undefined,
      replay: describeReplay(note) || undefined,
      ownReceipt: paperOf(attached.get(note)),
      lastReceipt: paperOf(receipt && lastReplayOf<Receipt>(project, note)?.receipt),
    };
  });
}

function basisOf(note: Note): Basis {
  if (note.status === "refuted") return "closed";
  if (note.status === "uncertain") return "uncertain";
  return isProtected(note) ? "person" : note.history.receipt ? "receipt" : "word";
}

/** For each note that is not refuted, the ids of those that contradict it. */
function contradictions(notes: Note[]): Map<Note, string[]> {
  const opposed = new Map<Note, string[]>();
  for (const { kind, notes: [a, b] } of pairsAmong(notes)) {
    if (kind !== "contradiction") continue;
    for (const [note, other] of [[a, b], [b, a]]) {
      if (note.status !== "refuted") opposed.set(note, [...opposed.get(note) ?? [], other.id]);
    }
  }
  return opposed;
}
