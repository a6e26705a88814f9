/** The commands on a gap that `mutate` found. With no id, they take the first one here. */
import { readReceipt } from "../../dream/archive/mod.ts";
import { diffOf } from "../../dream/archive/receipt.ts";
import type { Receipt } from "../../dream/types.ts";
import { UserError } from "../../errors.ts";
import { isSafePath } from "../../format/paths.ts";
import { findNote } from "../../notes/find.ts";
import type { Note } from "../../notes/freshness/assess.ts";
import { isGap } from "../../notes/gap.ts";
import { linesOf } from "../../code/sources.ts";
import { type Call, showPage } from "./call.ts";
import { notesHere } from "./choose.ts";

async function gapOf(call: Call): Promise<{ note: Note; receipt: Receipt }> {
  const { project, file, argument: { id } } = call;
  const note = id === undefined
    ? (await notesHere(call, isGap)).notes[0]
    : await findNote(project, id, file ?? undefined);
  if (!note || !isGap(note)) throw new UserError(`${note ? "This note is no" : "No note here is a"} gap in the tests.`);
  const receipt = await readReceipt(project, note.history.receipt!);
  if (!receipt) {
    throw new UserError(`Dream ${note.history.receipt!.dream} is not in the archive; run shadow.reconcile.`);
  }
  return { note, receipt };
}

/** Opens the nearest test, where it first names the function. */
export async function openTest(call: Call): Promise<void> {
  const { session, editor, served, project } = call;
  const { note, receipt: { tests = [] } } = await gapOf(call);
  const sources = tests.filter(isSafePath).flatMap((file) => project.sources.get(file) ?? []);
  if (sources.length === 0) throw new UserError("No test file is near this code; add one.");
  const name = new RegExp(`\\b${RegExp.escape(note.symbol?.split(".").at(-1) ?? "")}\\(`);
  const places = sources.map((source) => {
    const lines = linesOf(source);
    // Rust keeps tests below the code.
    const first = source.file === note.anchor?.file ? lines.findIndex((line) => line.includes("#[cfg(test)]")) : 0;
    return { file: source.file, first, line: lines.findIndex((line, at) => at >= first && name.test(line)) };
  });
  const { file, first, line } = places.find(({ line }) => line >= 0) ?? places[0];
  await editor.open(session.workspace.uriOf(served, file), { line: Math.max(0, first, line) });
}

export async function showChange(call: Call): Promise<void> {
  const { note, receipt: { anchor, mutations = [] } } = await gapOf(call);
  await showPage(
    call,
    "change.diff",
    [note.text, "", ...mutations.map((each) => `@@ ${anchor} @@\n${diffOf(each)}`)].join("\n"),
  );
}
