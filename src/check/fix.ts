/** The repairs of `check --fix`. None of them changes what a note's author said, or how far it is trusted. */
import { shorten } from "../format/claim.ts";
import { conflictsIn, linesOf, splice } from "../format/lines.ts";
import { printMetadata } from "../format/metadata.ts";
import { languageOf, shadowPathOf, sourceOf, STATE_PATH } from "../format/paths.ts";
import { readState } from "../store/state.ts";
import { transact } from "../store/transaction.ts";
import { mergeDuplicates } from "../upkeep/meditate/duplicates.ts";
import { joinHeadings } from "../upkeep/meditate/headings.ts";
import { repairPointers } from "../upkeep/meditate/pointers.ts";
import { type Repair, Tidy } from "../upkeep/meditate/tidy.ts";
import { settleConflicts, versionsInMerge } from "../upkeep/merge/mod.ts";
import { mergeSave } from "../upkeep/merge/saved.ts";
import type { Project } from "../notes/project.ts";
import { addPreferenceNote, removeNote, rewriteNote } from "../notes/write/edits.ts";
import { keepsDerived, readOr, refreshDerived } from "../upkeep/update/derived.ts";
import { isSparse } from "../upkeep/update/files.ts";
import { addMissing } from "../upkeep/update/shape.ts";
import { current } from "../upkeep/update/whereabouts.ts";
import { DERIVED_PATHS, filesWithoutShadow } from "./layout.ts";
import { rewordings } from "./reworded.ts";

export async function fix(project: Project): Promise<Repair[]> {
  if (!project.shadow.exists()) return [];
  return await transact(project.shadow, async (tx) => {
    const tidy = new Tidy(project, tx);
    await settleAll(tidy);
    await restoreWordings(tidy);
    addMetadata(tidy);
    await joinHeadings(tidy);
    await mergeDuplicates(tidy);
    if (!isSparse(tx)) await fillIn(tidy);
    repairPointers(tidy);
    const isBadState = readOr(tx, STATE_PATH, "") !== null && !readState(tx);
    if (tidy.repairs.length === 0 && !isBadState) return [];
    const write = isBadState || await keepsDerived(project.shadow, tx);
    for (const path of await refreshDerived(tx, { type: "manual", write })) {
      tidy.did("index", path, "Brought up to date.");
    }
    return tidy.repairs;
  }, { merge: mergeSave });
}

async function settleAll(tidy: Tidy): Promise<void> {
  const { tx } = tidy;
  for (const path of [...tx.shadow.notePaths(), ...DERIVED_PATHS]) {
    const text = readOr(tx, path, null);
    if (!text || !/^[<>]{7}/m.test(text) || conflictsIn(linesOf(text)).length === 0) continue;
    const settled = settleConflicts(path, text, await versionsInMerge(tx.shadow, path, text));
    if (settled === text) continue;
    tx.write(path, settled);
    tidy.did("conflict", path, "Settled a merge conflict.");
  }
}

/** With its old words a note has its old id, and its history. */
async function restoreWordings(tidy: Tidy): Promise<void> {
  const { tx, project } = tidy;
  for (const { note, was } of await rewordings(project, [...tidy.files()].flatMap(([, { notes }]) => notes))) {
    // A note with a code block would lose its shape.
    if (was.includes("\n")) continue;
    if (note.kind === "preference") {
      removeNote(tx, note);
      addPreferenceNote(tx, { ...note, text: was });
    } else rewriteNote(tx, note, { text: was });
    tidy.did("wording", note.path, `Put back the words "${shorten(was, 80)}"`);
  }
}

/** Gives a note with no metadata line the default status and source. */
function addMetadata(tidy: Tidy): void {
  for (const [path, { notes }] of tidy.files()) {
    for (const { entry } of notes.filter(({ kind, entry }) => kind === "file" && !entry!.reading).toReversed()) {
      const { end, refLines, dreamLine, start } = entry!;
      const at = Math.min(end, ...refLines, dreamLine ?? end);
      tidy.tx.write(path, splice(tidy.tx.read(path)!, { start: at, end: at }, [`  ${printMetadata(entry!)}`]));
      tidy.did("metadata", path, `Marked the note on line ${start + 1}, which had no metadata, as uncertain.`);
    }
  }
}

/** Adds what `init` would. */
async function fillIn(tidy: Tidy): Promise<void> {
  const { tx, project } = tidy;
  const shadowed = [...tidy.files()].flatMap(([path]) => sourceOf(path) ?? []);
  for (const file of [...shadowed.filter(languageOf), ...await filesWithoutShadow(project)]) {
    const source = await current(project, file);
    const change = source && addMissing(tx, file, source.text, (await source.outline()).symbols);
    if (!change) continue;
    tidy.did("heading", shadowPathOf(file), `Added ${change.type === "added" ? "a shadow" : "headings"} for ${file}.`);
  }
}
