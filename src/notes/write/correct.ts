/** Corrections to one note: confirm, accept, refute, resolve and forget. */
import { unlessRefused, UserError } from "../../errors.ts";
import { parseAnchor } from "../../format/anchor.ts";
import { oneLine, shorten } from "../../format/claim.ts";
import type { Actor, Fingerprint, OwnReceipt, ReceiptRef } from "../../format/ledger.ts";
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
  /** For `confirm`: the receipt of a probe that has just held, to keep with the note. */
  probe?: OwnReceipt;
}

export type Verdict = "confirm" | "accept" | "refute" | "resolve" | "forget";

/** Why a note cannot be given a verdict, whoever asks. */
export function obstacleTo(verdict: Verdict, note: Note): string | null {
  if (verdict === "forget") return null;
  if (note.kind === "preference" && verdict !== "confirm") {
    return `A preference is neither true nor false; drop it with \`shadow-ls forget ${note.id}\`.`;
  }
  return note.orphaned && (verdict === "confirm" || verdict === "accept")
    ? `The code of note ${note.id} is gone; give it a new home with \`shadow-ls move\`, or forget it.`
    : null;
}

function refuseUnfit(verdict: Verdict, note: Note): void {
  const obstacle = obstacleTo(verdict, note);
  if (obstacle) throw new UserError(obstacle);
}

/** Says that a note holds for the code as it is now, which makes it fresh. An agent's word leaves a person's as it is. */
export function confirm(project: Project, note: Note, correction: Correction): Promise<Note> {
  return affirm(project, note, "confirm", correction);
}

/** Says that a note holds, and will be lived with. From an agent that is a suggestion, which quiets nothing. */
export function accept(project: Project, note: Note, correction: Correction): Promise<Note> {
  return affirm(project, note, "accept", correction);
}

async function affirm(
  project: Project,
  note: Note,
  verdict: "confirm" | "accept",
  { by, reason: given, receipt, probe }: Correction,
): Promise<Note> {
  refuseUnfit(verdict, note);
  const reason = await storable(project, given);
  const fingerprints = await fingerprintsOf(project, note);
  const implied = verdict === "accept" || undefined;
  const confirmed = await change(project, note, (tx, now) => {
    if (by !== "person" && isClosedByPerson(now)) {
      throw new UserError(`A person refuted note ${note.id}, and only a person can ${verdict} it; ask them.`);
    }
    if (by !== "agent" || !isProtected(now)) {
      // The author of a claim is never its judge.
      const isOwnClaim = by === "agent" && now.source === "exploration" && now.history.via === "agent" && !probe;
      if (note.kind !== "preference" && !isOwnClaim) rewriteNote(tx, note, { status: "verified" });
      tx.log(note.path, note.id, { type: "confirmed", by, fingerprints, receipt, implied });
    }
    if (verdict === "accept") tx.log(note.path, note.id, { type: "accepted", by, reason });
    if (probe) tx.log(note.path, note.id, { type: "probed", probe });
  });
  await keepTexts(project, fingerprints);
  return confirmed;
}

/** Of all the code that a note rests on, as it is now. */
function fingerprintsOf(project: Project, note: Note): Promise<Fingerprint[]> {
  const watched = (note.baseline?.fingerprints ?? []).map(({ anchor, now }) => parseAnchor(now ?? anchor));
  const own = note.anchor ? [{ file: note.anchor.file, symbol: note.symbol }] : [];
  return takeFingerprints(project, [...own, ...note.refs, ...watched.filter(({ symbol }) => symbol === null)]);
}

async function storable({ plugins }: Project, reason?: string): Promise<string | undefined> {
  if (reason && reason.length > LIMITS.noteCharacters) {
    throw new UserError(
      `The reason has ${reason.length} characters, past the limit of ${LIMITS.noteCharacters}; shorten it.`,
    );
  }
  return reason && oneLine(await plugins.sequence("redact", reason));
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
  refuseUnfit("refute", note);
  const reason = await storable(project, given);
  // Code that cannot be read is no reason to keep a note open.
  const fingerprints = type === "resolved"
    ? await fingerprintsOf(project, note).catch(unlessRefused(undefined))
    : undefined;
  const mended = (fingerprints && (note.orphaned || note.changed.length > 0)) || undefined;
  if (mended) await keepTexts(project, fingerprints!);
  return await change(project, note, (tx, now) => {
    if (by !== "person" && isProtected(now) && now.status !== "refuted") {
      const who = by === "agent" ? "An agent says" : "A replayed probe shows";
      const dispute = `${who} that this no longer holds${reason ? `: ${shorten(reason, 500)}` : "."}`;
      if (now.history.dispute !== dispute) tx.log(note.path, note.id, { type: "disputed", reason: dispute, receipt });
      return;
    }
    rewriteNote(tx, note, { status: "refuted" });
    tx.log(note.path, note.id, { type, by, reason, receipt, fingerprints, mended });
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
