import { describeReceipt, readReceipt, readReport } from "../../dream/archive/mod.ts";
import { UserError } from "../../errors.ts";
import type { Note } from "../../notes/freshness/assess.ts";
import { findNote } from "../../notes/find.ts";
import { type Call, showPage } from "./call.ts";
import { notesHere } from "./choose.ts";

const hasEvidence = ({ history, dream }: Note) => history.receipt !== null || dream !== null;

/** Opens a note's receipt, and its dream's report. With no id, that of the most trusted note here that has one. */
export async function receipt(call: Call): Promise<void> {
  const { project, file, argument: { id } } = call;
  const note = id === undefined
    ? (await notesHere(call, hasEvidence)).notes[0]
    : await findNote(project, id, file ?? undefined);
  const dream = note?.history.receipt?.dream ?? note?.dream;
  if (!dream) throw new UserError(`${note ? "This note has no" : "No note here has a"} receipt; dreams make them.`);
  const found = note.history.receipt && await readReceipt(project, note.history.receipt);
  const report = await readReport(project, { id: dream });
  if (!found && !report) throw new UserError(`Dream ${dream} is not in the archive; run shadow.reconcile.`);
  const page = found
    ? describeReceipt(found, { claim: note.text, dream })
    : "This note has no receipt: nothing replayed it.\n";
  await showPage(call, "receipt.md", report ? `${page}\n# The dream's report\n\n${report.trim()}` : page);
}
