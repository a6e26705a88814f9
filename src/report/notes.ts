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
import { isAccepted, isActive, isFixed, isProtected, isRegressed } from "../notes/rank.ts";
import { placesOf } from "../notes/stored.ts";
import { nextSteps } from "../upkeep/steps.ts";
import type { Moves } from "../upkeep/update/moves.ts";
import type { Basis, PageData, PageFix, PageNote } from "./data.ts";
import { markupOf, proseOf } from "./markdown.ts";
import { pageSteps } from "./steps.ts";

/** The notes as the page shows them, and the lists of next steps that they share. */
export async function pageNotes(
  project: Project,
  notes: Note[],
  moves: Moves,
  fixes: PageFix[],
): Promise<Pick<PageData, "notes" | "steps">> {
  const offered = await nextSteps(project, notes);
  const fixesById = new Map(fixes.map((fix) => [fix.id, fix]));
  const lists = new Map<string, number>();
  const steps: PageData["steps"] = [];
  const nextOf = (note: Note) => {
    const list = pageSteps(note, offered.get(note)!, moves, fixesById.get(note.id));
    const key = JSON.stringify(list);
    if (!lists.has(key)) lists.set(key, steps.push(list) - 1);
    return lists.get(key)!;
  };
  const opposed = contradictions(notes);
  const attached = new Map<Note, Receipt | null>();
  for (const note of await addProvenance(project, notes)) {
    if (note.history.receipt?.own) attached.set(note, await readReceipt(project, note.history.receipt));
  }
  const paperOf = (receipt?: Receipt | null) => receipt ? markupOf(describeReceipt(receipt)) : undefined;
  const proseIf = (text?: string | null) => text ? proseOf(text) : undefined;
  const shown = notes.map((note): PageNote => {
    const { id, text, labels, status, source, freshness, history } = note;
    const { quotation } = history;
    const { dream, receipt, conflict } = toDiscovery(note);
    const against = opposed.get(note);
    return {
      id,
      text: proseOf(text),
      place: placeOf(note),
      files: [...new Set(placesOf(note).map(({ file }) => file))],
      labels,
      status: isFixed(note) ? "fixed" : status,
      source,
      freshness,
      basis: basisOf(note),
      trust: describeTrust(note),
      at: learnedAt(project, note),
      active: isActive(note),
      accepted: isAccepted(note) || undefined,
      regressed: isRegressed(note) || undefined,
      involves: note.anchor && note.refs.length > 0 ? note.refs.map(printAnchor) : undefined,
      dream: dream ?? undefined,
      receipt: receipt ? { dream: receipt.dream, index: receipt.index, command: receipt.command } : undefined,
      conflict: proseIf(isDisputed(note, history) ? conflict : against && "Another note seems to say the opposite."),
      against,
      next: nextOf(note),
      reason: proseIf(reasonOf(note)),
      author: describeAuthor(note) || undefined,
      replay: proseIf(describeReplay(note)),
      quotation: quotation ? { text: proseOf(quotation.text), document: quotation.document } : undefined,
      ownReceipt: paperOf(attached.get(note)),
      lastReceipt: paperOf(receipt && lastReplayOf<Receipt>(project, note)?.receipt),
    };
  });
  return { notes: shown, steps };
}

function basisOf(note: Note): Basis {
  if (note.status === "refuted") return isFixed(note) ? "fixed" : "refuted";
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
