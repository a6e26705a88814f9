import type { Transaction } from "../../store/transaction.ts";
import type { Note } from "../freshness/assess.ts";
import type { Address } from "./edits.ts";

/**
 * Lets the note at `to` take over from others, so that their ids go on resolving and their receipts are kept.
 * `standing` is the note whose baseline and author count from now on, where several become one.
 */
export function handOver(tx: Transaction, from: Note[], to: Address, standing: Note = from[0]): void {
  const { history, baseline } = standing;
  for (const { id, path } of from) if (id !== to.id) tx.log(to.path, to.id, { type: "moved", from: { id, path } });
  if (from.every((note) => note === standing)) return pin(tx, standing, to);
  const receipt = history.receipt ?? from.find((note) => note.history.receipt)?.history.receipt ?? undefined;
  tx.log(to.path, to.id, {
    type: "recorded",
    via: history.via ?? undefined,
    fingerprints: baseline?.fingerprints,
    receipt,
  });
  const renamed = baseline?.fingerprints.flatMap(({ anchor, now }) => now ? [[anchor, now]] : []) ?? [];
  if (renamed.length > 0) tx.log(to.path, to.id, { type: "moved", renames: Object.fromEntries(renamed) });
}

/** Keeps a baseline that only git gives, since git loses track of a note whose id changes or whose file is rewritten. */
export function pin(tx: Transaction, note: Note, at: Address = note): void {
  if (note.history.baseline || !note.baseline) return;
  tx.log(at.path, at.id, { type: "pinned", fingerprints: note.baseline.fingerprints, since: note.baseline.at });
  if (at.id === note.id) note.history = { ...note.history, baseline: note.baseline };
}
