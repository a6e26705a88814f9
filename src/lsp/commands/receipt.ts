import { describeReceipt, readReceipt, readReport } from "../../dream/archive/mod.ts";
import type { Receipt } from "../../dream/types.ts";
import { UserError } from "../../errors.ts";
import type { Note } from "../../notes/freshness/assess.ts";
import { findNote } from "../../notes/find.ts";
import { lastReplayOf } from "../../notes/provenance.ts";
import { type Call, showPage } from "./call.ts";
import { notesHere } from "./choose.ts";

const hasEvidence = ({ history, dream }: Note) => history.receipt !== null || dream !== null;

/** Opens a note's receipt, and its dream's report. With no id, that of the most trusted note here that has one. */
export async function receipt(call: Call): Promise<void> {
  const { project, file, argument: { id } } = call;
  const note = id === undefined
    ? (await notesHere(call, hasEvidence)).notes[0]
    : await findNote(project, id, file ?? undefined);
  if (!note || !hasEvidence(note)) {
    throw new UserError(`${note ? "This note has no" : "No note here has a"} receipt; dreams make them.`);
  }
  const { receipt: ref } = note.history;
  const dream = ref ? ref.dream ?? undefined : note.dream!;
  const found = ref && await readReceipt(project, ref);
  const report = dream && await readReport(project, { id: dream });
  if (!found && !report) {
    throw new UserError(
      dream ? `Dream ${dream} is not in the archive; run shadow.reconcile.` : "The receipt is damaged.",
    );
  }
  const latest = ref && lastReplayOf<Receipt>(project, note)?.receipt;
  const parts = [
    found ? describeReceipt(found, { claim: note.text, dream }) : "This note has no receipt: nothing replayed it.\n",
    latest && describeReceipt({ ...latest, files: {} }).replace("# Receipt for", "# Latest replay of"),
    report && `# The dream's report\n\n${report.trim()}`,
  ];
  await showPage(call, "receipt.md", parts.filter(Boolean).join("\n"));
}
