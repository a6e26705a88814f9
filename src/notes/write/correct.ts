/** Corrections to one note: confirm, refute, resolve and forget. */
import { UserError } from "../../errors.ts";
import { parseAnchor } from "../../format/anchor.ts";
import { oneLine, shorten } from "../../format/claim.ts";
import type { Actor, ReceiptRef } from "../../format/ledger.ts";
import { LIMITS } from "../../limits.ts";
import { Ledgers } from "../../store/ledger.ts";
import { transact, type Transaction } from "../../store/transaction.ts";
import { assess, type Note } from "../freshness/assess.ts";
import { keepTexts, takeFingerprints } from "../../code/fingerprints.ts";
import type { Project } from "../project.ts";
import { isClosedByPerson, isProtected } from "../rank.ts";
import { copiesOf, removeNote, rewriteNote } from "./edits.ts";

export interface Correction {
  by: Actor;
  reason?: string;
  receipt?: ReceiptRef;
}

/** Says that a note holds for the code as it is now, which makes it fresh. An agent's word leaves a person's as it is. */
export async function confirm(
  project: Project,
  note: Note,
  { by, receipt }: Correction,
): Promise<Note> {
  if (note.orphaned) {
    throw new UserError(
      `The code of note ${note.id} is gone; give it a new home with \`shadow-ls move\`, or forget it.`,
    );
  }
  const watched = (note.baseline?.fingerprints ?? []).map(({ anchor, now }) => parseAnchor(now ?? anchor));
  const own = note.anchor ? [{ file: note.anchor.file, symbol: note.symbol }] : [];
  const fingerprints = await takeFingerprints(project, [
    ...own,
    ...note.refs,
    ...watched.filter(({ symbol }) => symbol === null),
  ]);
  const confirmed = await change(project, note, (tx, now) => {
    if (by !== "person" && isClosedByPerson(now)) {
      throw new UserError(`A person refuted note ${note.id}, and only a person can confirm it; ask them.`);
    }
    if (by === "agent" && isProtected(now)) return;
    // The author of a claim is never its judge.
    const isOwnClaim = by === "agent" && now.source === "exploration" && now.history.via === "agent";
    if (note.kind !== "preference" && !isOwnClaim) rewriteNote(tx, note, { status: "verified" });
    tx.log(note.path, note.id, { type: "confirmed", by, fingerprints, receipt });
  });
  await keepTexts(project, fingerprints);
  return confirmed;
}

/** Says that a note is false. Against a person's note, anyone else only raises a conflict. */
export function refute(project: Project, note: Note, correction: Correction): Promise<Note> {
  return close(project, note, "refuted", correction);
}

/** Says that a note was true, and that the code is now fixed. */
export function resolve(project: Project, note: Note, correction: Correction): Promise<Note> {
  return close(project, note, "resolved", correction);
}

async function close(
  project: Project,
  note: Note,
  type: "refuted" | "resolved",
  { by, reason: given, receipt }: Correction,
): Promise<Note> {
  if (note.kind === "preference") {
    throw new UserError(`A preference is neither true nor false; drop it with \`shadow-ls forget ${note.id}\`.`);
  }
  if (given && given.length > LIMITS.noteCharacters) {
    throw new UserError(
      `The reason has ${given.length} characters, past the limit of ${LIMITS.noteCharacters}; shorten it.`,
    );
  }
  const reason = given && oneLine(await project.plugins.sequence("redact", given));
  return await change(project, note, (tx, now) => {
    if (by !== "person" && isProtected(now) && now.status !== "refuted") {
      const who = by === "agent" ? "An agent says" : "A replayed probe shows";
      const dispute = `${who} that this no longer holds${reason ? `: ${shorten(reason, 500)}` : "."}`;
      if (now.history.dispute !== dispute) tx.log(note.path, note.id, { type: "disputed", reason: dispute, receipt });
      return;
    }
    rewriteNote(tx, note, { status: "refuted" });
    tx.log(note.path, note.id, { type, by, reason, receipt });
  });
}

/** Deletes a note. */
export async function forget(project: Project, note: Note): Promise<Note> {
  await transact(project.shadow, (tx) => {
    current(tx, note);
    removeNote(tx, note);
    tx.log(note.path, note.id, { type: "forgotten" });
  });
  return note;
}

async function change(project: Project, note: Note, edit: (tx: Transaction, now: Note) => void): Promise<Note> {
  const stored = await transact(project.shadow, (tx) => {
    edit(tx, current(tx, note));
    return copiesOf(tx, note)[0];
  });
  return (await assess(project, [stored]))[0];
}

/** The note under the lock, since another process may have changed it after it was read. */
function current(tx: Transaction, note: Note): Note {
  const [stored] = copiesOf(tx, note);
  if (!stored) throw new UserError(`Note ${note.id} has just been moved or removed; try again.`);
  return { ...note, ...stored, history: new Ledgers(tx).historyOf(note.path, note.id) };
}
