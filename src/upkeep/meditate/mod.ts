/** Tidies a shadow where that is mechanical, and lists what takes judgement. */
import { transact } from "../../store/transaction.ts";
import { assess, type Note } from "../../notes/freshness/assess.ts";
import type { Project } from "../../notes/project.ts";
import { isDisputed } from "../../notes/describe.ts";
import { mergeSave } from "../merge/saved.ts";
import { refreshDerived } from "../update/derived.ts";
import { mergeDuplicates } from "./duplicates.ts";
import { joinHeadings } from "./headings.ts";
import { findPairs, type Pair, pairsAmong } from "./pairs.ts";
import { repairPointers } from "./pointers.ts";
import { applyThreeFileRule } from "./three_files.ts";
import { type Repair, Tidy } from "./tidy.ts";
import { assessMany } from "../../notes/find.ts";

export { mergeNotes } from "./merge.ts";
export { type Pair, pairsAmong, type Repair, type Tidy };

export interface Meditation {
  changes: Repair[];
  /** Contradictions first. */
  pairs: Pair<Note>[];
  /** People's notes that evidence or an agent contradicts. */
  disputed: Note[];
}

export interface MeditateOptions {
  dryRun?: boolean;
  /** Further repairs, to land with the others. */
  also?(tidy: Tidy): void | Promise<void>;
  /** Of the notes that the model has yet to read. */
  onProgress?(done: number, total: number): void;
}

export async function meditate(
  project: Project,
  { dryRun = false, also, onProgress }: MeditateOptions = {},
): Promise<Meditation> {
  if (!project.shadow.exists()) return { changes: [], pairs: [], disputed: [] };
  const { changes, notes } = await transact(project.shadow, async (tx) => {
    const tidy = new Tidy(project, tx);
    await joinHeadings(tidy);
    await mergeDuplicates(tidy);
    await applyThreeFileRule(tidy);
    // Moving a note can put it beside a duplicate.
    if (tidy.repairs.some(({ kind }) => kind === "demoted" || kind === "promoted")) await mergeDuplicates(tidy);
    repairPointers(tidy);
    await also?.(tidy);
    for (const path of await refreshDerived(tx, { type: "meditate" })) tidy.did("index", path, "Brought up to date.");
    return { changes: tidy.repairs, notes: [...tidy.files()].flatMap(([, { notes }]) => notes) };
  }, { dryRun, merge: mergeSave });

  const found = (await findPairs(project, notes, onProgress)).sort((a, b) => a.kind.localeCompare(b.kind));
  const paired = await assessMany(project, found.flatMap((pair) => pair.notes));
  const disputed = notes.filter((note) => isDisputed(note, project.files.histories(note.path)(note.id)));
  return {
    changes,
    pairs: found.map(({ kind }, index) => ({ kind, notes: [paired[2 * index], paired[2 * index + 1]] })),
    disputed: await assess(project, disputed),
  };
}
