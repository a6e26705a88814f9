/** The note that is to be fixed, with its evidence and that of the notes around it. */
import { UserError } from "../../errors.ts";
import { type Anchor, parseAnchor } from "../../format/anchor.ts";
import { packageOf } from "../../format/packages.ts";
import { notesAbout } from "../../notes/find.ts";
import type { Note } from "../../notes/freshness/assess.ts";
import type { Project } from "../../notes/project.ts";
import { placesOf } from "../../notes/stored.ts";
import { locateAt } from "../plan/facts.ts";
import { anchorNow, evidenceFor } from "../receipts.ts";
import type { Receipt } from "../types.ts";

export interface Subject {
  note: Note;
  anchor: Anchor;
  /** The user's commit. */
  base: string;
  /** Null where nothing that can be run shows the note. The new test is then its only proof. */
  receipt: Receipt | null;
  /** What is missing may have no name in the old code, so its test need not load there. */
  mayNeedNewNames: boolean;
  /** Other notes that are being fixed too. One fault may be behind several, so their probes may stop holding. */
  alongside: string[];
}

/** Why a note is nothing to fix; null where it is. */
export function whyUnfixable({ id, kind, status, orphaned, anchor, origin }: Note): string | null {
  if (kind === "preference") return `${id} is a preference, which has no code to fix; name a note.`;
  if (origin || (anchor && packageOf(anchor.file))) return `Note ${id} is on another project's code; fix it there.`;
  if (status === "refuted") return `Note ${id} is refuted or fixed already; confirm it first, if it holds.`;
  const cure = "run `shadow-ls update` if it has moved, or give the note a new home with `shadow-ls move`";
  return orphaned ? `The code of note ${id} is gone; ${cure}.` : null;
}

export async function subjectOf(project: Project, note: Note, base: string, alongside: string[]): Promise<Subject> {
  const evidence = await runnable(project, note);
  const shows = evidence && !evidence.refutes ? evidence : null;
  const place = shows?.anchor ?? (note.anchor ? { file: note.anchor.file, symbol: note.symbol } : note.refs[0]);
  if (!place) throw new UserError(`Note ${note.id} names no code; give it a home with \`shadow-ls move\`.`);
  return {
    note,
    anchor: await locateAt(project, base, place),
    base,
    receipt: shows?.receipt ?? null,
    mayNeedNewNames: note.labels.includes("feature-gap") || /\bimport/i.test(note.text),
    alongside,
  };
}

interface Runnable {
  note: Note;
  anchor: Anchor;
  receipt: Receipt;
  refutes: boolean;
}

/** The probes of other notes on the subject's files and on these. Gaps in the tests are left out: closing one is no harm. */
export async function neighboursOf(project: Project, subject: Subject, changed: string[]): Promise<Runnable[]> {
  const files = new Set([...placesOf(subject.note).map(({ file }) => file), ...changed]);
  const seen = new Set([subject.note.id, ...subject.alongside]);
  const found: Runnable[] = [];
  for (const file of files) {
    if (file.startsWith("../") || !project.shadow.canName(`${file}.md`)) continue;
    for (const note of await notesAbout(project, file)) {
      if (seen.has(note.id) || note.orphaned || note.status === "refuted") continue;
      seen.add(note.id);
      const evidence = await runnable(project, note);
      if (evidence && !evidence.receipt.mutations) found.push(evidence);
    }
  }
  return found;
}

/** A probe on an experiment says nothing of the user's code. */
async function runnable(project: Project, note: Note): Promise<Runnable | null> {
  const evidence = await evidenceFor(project, note);
  if (!("outcome" in evidence)) {
    const { receipt, refutes } = evidence;
    return receipt.on === "dream" ? null : { note, receipt, refutes, anchor: parseAnchor(anchorNow(evidence)) };
  }
  if (evidence.outcome === "untrusted") throw new UserError(`Note ${note.id} cannot be replayed. ${evidence.reason}`);
  return null;
}
