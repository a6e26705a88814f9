/** Merges notes that make one claim in one place: equal but for case, spacing or a final full stop. */
import { printAnchor } from "../../format/anchor.ts";
import { claimKey, shorten } from "../../format/claim.ts";
import type { Content } from "../../format/entry.ts";
import { rewriteEntry } from "../../format/entry_edit.ts";
import { splice } from "../../format/lines.ts";
import { shadowPathOf } from "../../format/paths.ts";
import { removeEntry } from "../../format/shadow_edit.ts";
import { SOURCES } from "../../format/vocabulary.ts";
import { assess } from "../../notes/freshness/assess.ts";
import { handOver } from "../../notes/write/handover.ts";
import type { StoredNote } from "../../notes/stored.ts";
import { copiesOf, removeNote, rewriteNote } from "../../notes/write/edits.ts";
import type { Tidy } from "./tidy.ts";

/** The higher trust of some notes, and all their labels and refs. */
export function unionOf(notes: StoredNote[]): Omit<Content, "text"> {
  const refs = new Map(notes.flatMap((note) => note.refs).map((ref) => [printAnchor(ref), ref]));
  return {
    status: notes.find(({ status }) => status === "verified")?.status ?? notes[0].status,
    source: SOURCES.findLast((source) => notes.some((note) => note.source === source))!,
    labels: [...new Set(notes.flatMap((note) => note.labels))],
    extra: [...new Set(notes.flatMap((note) => note.extra))],
    refs: [...refs.values()],
    dream: notes.find(({ dream }) => dream)?.dream ?? null,
  };
}

/** The groups of notes that repeat one another. A refuted copy and a live one contradict, and are not grouped. */
function repeatsAmong(notes: StoredNote[], keyOf = (note: StoredNote) => note.id): StoredNote[][] {
  const groups = Map.groupBy(notes, (note) => `${keyOf(note)} ${note.status === "refuted"}`);
  return [...groups.values()].filter((group) => group.length > 1);
}

export async function mergeDuplicates(tidy: Tidy): Promise<void> {
  const crossNotes: StoredNote[] = [];
  for (const [path, { notes }] of tidy.files()) {
    if (notes[0]?.kind === "cross") crossNotes.push(notes[0]);
    for (const [{ id, status }] of repeatsAmong(notes)) {
      const copies = copiesOf(tidy.tx, { path, id }).filter((copy) =>
        (copy.status === "refuted") === (status === "refuted")
      );
      mergeEntries(tidy, copies);
    }
  }
  for (const group of repeatsAmong(crossNotes, ({ text }) => claimKey(text))) await mergeCrossNotes(tidy, group);
}

/** Where one of the duplicates is a person's, its wording is kept. */
function keeperOf(copies: StoredNote[]): StoredNote {
  return copies.toSorted((a, b) => SOURCES.indexOf(b.source) - SOURCES.indexOf(a.source))[0];
}

function mergeEntries(tidy: Tidy, copies: StoredNote[]): void {
  const { tx } = tidy;
  const keeper = keeperOf(copies);
  const { path } = keeper;
  const union = unionOf([keeper, ...copies]);
  const otherDreams = new Set(copies.flatMap(({ dream }) => dream && dream !== union.dream ? dream : []));
  let text = tx.read(path)!;
  // From the end, so that the lines of the others stay where they are.
  for (const { entry } of copies.toReversed()) {
    if (entry !== keeper.entry) text = removeEntry(text, entry!);
    else if (keeper.kind === "file") {
      const links = [...otherDreams].map((dream) => `  Dream report: \`_dreams/${dream}/\``);
      text = rewriteEntry(splice(text, { start: entry!.end, end: entry!.end }, links), entry!, union);
    }
  }
  tx.write(path, text);
  tidy.did("merged", path, `Merged ${copies.length} copies of "${shorten(keeper.text, 80)}"`);
}

async function mergeCrossNotes(tidy: Tidy, copies: StoredNote[]): Promise<void> {
  const { tx, project } = tidy;
  const keeper = keeperOf(copies);
  const others = copies.filter((copy) => copy !== keeper);
  if (!copies.flatMap(({ refs }) => refs).every(({ file }) => tidy.read(shadowPathOf(file)))) return;
  const [kept, ...dropped] = await assess(project, [keeper, ...others]);
  for (const note of dropped) removeNote(tx, note);
  rewriteNote(tx, keeper, unionOf([keeper, ...others]));
  handOver(tx, dropped, kept, kept);
  for (const { path } of others) tidy.did("merged", path, `Merged into ${keeper.path}, which says the same.`);
}
