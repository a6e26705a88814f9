import { LABELS } from "../format/vocabulary.ts";
import type { Note } from "./freshness/assess.ts";

type Judged = Pick<Note, "source" | "history">;

/** A person's own word, which nothing automatic may delete, reword or downgrade. An agent's report of it is not. */
export function isProtected({ source, history }: Judged): boolean {
  return source !== "exploration" && history.via !== "agent";
}

/** Refuted by a person, as is any refuted note of which the ledger says nothing else. Nothing automatic revives it. */
export function isClosedByPerson({ status, history }: Judged & Pick<Note, "status">): boolean {
  return status === "refuted" && (history.closed?.by ?? "person") === "person";
}

/** Shown in searches and counts. */
export function isLive(note: Note): boolean {
  return note.status !== "refuted" && note.freshness !== "expired";
}

/** A person chose to live with it, and its code has not changed since. */
export function isAccepted(note: Note): boolean {
  return note.history.accepted?.by === "person" && isLive(note) && !note.orphaned && note.changed.length === 0;
}

/** Worth an interruption: it is in diagnostics, guards and gates. */
export function isActive(note: Note): boolean {
  return isLive(note) && !isAccepted(note);
}

/** It was true, and the code was put right. */
export function isFixed({ status, history }: Pick<Note, "status" | "history">): boolean {
  return status === "refuted" && history.closed?.type === "resolved";
}

/** It was fixed, and its probe holds again, or its code is again what it was before the fix. */
export function isRegressed(note: Note): boolean {
  const { regressed, mended } = note.history;
  return !note.orphaned && (regressed || (isFixed(note) && mended !== null && note.freshness === "fresh"));
}

/** One word for where a note stands. */
export function standingOf(note: Pick<Note, "status" | "history">): string {
  return isFixed(note) ? "fixed" : note.status;
}

export function isAlarming({ labels }: Pick<Note, "labels">): boolean {
  return labels.includes("bug") || labels.includes("security");
}

/** 0 is trusted most: user, interaction, either by way of an agent, receipt, verified, uncertain, refuted. */
export function trustOf(note: Judged & Pick<Note, "status">): number {
  if (note.status === "refuted") return 6;
  if (note.source !== "exploration") return !isProtected(note) ? 2 : note.source === "user" ? 0 : 1;
  return note.status === "uncertain" ? 5 : note.history.receipt ? 3 : 4;
}

const STALENESS = { fresh: 0, unknown: 1, changed: 2, orphaned: 3, expired: 4 };

function gravityOf({ labels }: Note): number {
  const index = LABELS.findIndex((label) => labels.includes(label));
  return index < 0 ? LABELS.length : index;
}

/** For `sort`: ours before linked ones, then trust order, and among equals the fresher and then the graver first. */
export function byTrust(a: Note, b: Note): number {
  return Number(Boolean(a.origin)) - Number(Boolean(b.origin)) || trustOf(a) - trustOf(b) ||
    STALENESS[a.freshness] - STALENESS[b.freshness] || gravityOf(a) - gravityOf(b);
}
