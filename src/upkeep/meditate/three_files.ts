/** A note that names three or more files lives in `_cross/`, and any other in the shadow of its first file. */
import { unlessRefused } from "../../errors.ts";
import { printAnchor } from "../../format/anchor.ts";
import { shorten } from "../../format/claim.ts";
import { parseCrossFile, printCrossFile } from "../../format/cross.ts";
import { isBlank, linesOf } from "../../format/lines.ts";
import { isSafePath, shadowPathOf } from "../../format/paths.ts";
import { isOnPackage } from "../../format/packages.ts";
import { CROSS_FILES } from "../../notes/write/draft.ts";
import { assess, type Note } from "../../notes/freshness/assess.ts";
import { handOver } from "../../notes/write/handover.ts";
import { placesOf } from "../../notes/stored.ts";
import { addCrossNote, addFileNote, copiesOf, crossHomeOf, homeOf, removeNote } from "../../notes/write/edits.ts";
import type { Tidy } from "./tidy.ts";

export async function applyThreeFileRule(tidy: Tidy): Promise<void> {
  const misplaced = [...tidy.files()].flatMap(([, { notes }]) => notes).filter((note) => {
    if (note.refs.length === 0 || isOnPackage(note)) return false;
    const files = [...new Set(placesOf(note).map(({ file }) => file))];
    return (files.length >= CROSS_FILES) !== (note.kind === "cross") &&
      files.every((file) => isSafePath(file) && tidy.read(shadowPathOf(file)));
  });
  for (const note of await assess(tidy.project, misplaced)) {
    // A note stays where it is if it has a code block, or if a copy contradicts it.
    if (note.orphaned || note.text.includes("\n") || copiesOf(tidy.tx, note).length !== 1) continue;
    if (note.kind === "file") promote(tidy, note);
    else await demote(tidy, note);
  }
}

function promote(tidy: Tidy, note: Note): void {
  const { tx } = tidy;
  const content = { ...note, refs: placesOf(note) };
  const path = crossHomeOf(tx, content);
  const lines = linesOf(tx.read(note.path)!);
  const { start, end } = copiesOf(tx, note)[0].entry!;
  if (tx.read(path) !== null || lines.slice(start, end).some((line) => line.includes("<!--"))) return;
  removeNote(tx, note);
  handOver(tx, [note], addCrossNote(tx, path, content));
  tidy.did(
    "promoted",
    note.path,
    `Moved "${shorten(note.text, 80)}" to ${path}, since it names ${CROSS_FILES} or more files.`,
  );
}

async function demote(tidy: Tidy, note: Note): Promise<void> {
  const { tx, project: { sources } } = tidy;
  const text = tx.read(note.path)!;
  const cross = parseCrossFile(text);
  const count = (text: string) => linesOf(text).filter((line) => !isBlank(line)).length;
  const wrapped = cross.textSpan ? cross.textSpan.end - cross.textSpan.start - 1 : 0;
  const holdsMore = count(text) - wrapped > count(printCrossFile(cross));
  const [first, ...refs] = note.refs;
  const outline = await Promise.try(() => sources.get(first.file)?.outline()).catch(unlessRefused(null));
  if (holdsMore || cross.problems.length > 0 || !outline) return;
  removeNote(tx, note);
  handOver(tx, [note], addFileNote(tx, homeOf(tx, first, outline.symbols), { ...note, refs }, outline.symbols));
  tidy.did(
    "demoted",
    note.path,
    `Moved "${cross.title}" to ${printAnchor(first)}, since it names fewer than ${CROSS_FILES} files.`,
  );
}
