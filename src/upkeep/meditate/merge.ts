import { UserError } from "../../errors.ts";
import { printAnchor } from "../../format/anchor.ts";
import { Ledgers } from "../../store/ledger.ts";
import { transact } from "../../store/transaction.ts";
import { assess, type Note } from "../../notes/freshness/assess.ts";
import { handOver } from "../../notes/write/handover.ts";
import type { Project } from "../../notes/project.ts";
import { isProtected } from "../../notes/rank.ts";
import { placesOf } from "../../notes/stored.ts";
import { copiesOf, removeNote, rewriteNote } from "../../notes/write/edits.ts";
import { unionOf } from "./duplicates.ts";

/** Makes two notes one, with the text of `keep`. Only a person may drop a person's note. */
export async function mergeNotes(
  project: Project,
  keep: Note,
  drop: Note,
  { by = "person" }: { by?: "person" | "agent" } = {},
): Promise<Note> {
  if (keep.id === drop.id) throw new UserError("A note cannot be merged with itself; name two notes.");
  if ((keep.kind === "preference") !== (drop.kind === "preference")) {
    throw new UserError("A preference cannot be merged with a note on code; forget one of them.");
  }
  const merged = await transact(project.shadow, (tx) => {
    const both = [keep, drop].map((note) => copiesOf(tx, note)[0]);
    if (!both.every((note) => note && note.status !== "refuted")) {
      throw new UserError("One of the two notes is refuted or gone; run `shadow-ls meditate` again.");
    }
    if (by !== "person" && isProtected({ ...both[1], history: new Ledgers(tx).historyOf(drop.path, drop.id) })) {
      throw new UserError(`Note ${drop.id} is a person's, so only a person can merge it away; keep its text.`);
    }
    const union = unionOf([both[0], { ...both[1], refs: placesOf(both[1]) }]);
    const home = keep.anchor && printAnchor(keep.anchor);
    const refs = union.refs.filter((ref) => printAnchor(ref) !== home);
    removeNote(tx, drop);
    // When an agent merges, the kept note does not gain the other note's trust.
    const standing = by === "person" ? {} : { status: both[0].status, source: both[0].source };
    if (keep.kind !== "preference") rewriteNote(tx, keep, { ...union, ...standing, refs });
    handOver(tx, [drop], keep, keep);
    return copiesOf(tx, keep)[0];
  });
  return (await assess(project, [merged]))[0];
}
