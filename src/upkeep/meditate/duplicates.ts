/** Merges notes that make one claim in one place: equal but for case, spacing or a final full stop. */
import { printAnchor } from "../../format/anchor.ts";
import { claimKey, shorten } from "../../format/claim.ts";
import type { Content } from "../../format/entry.ts";
import { type EntryRewrite, rewriteEntries } from "../../format/entry_edit.ts";
import { shadowPathOf } from "../../format/paths.ts";
import { removeEntries } from "../../format/shadow_edit.ts";
import { SOURCES } from "../../format/vocabulary.ts";
import { assess } from "../../notes/freshness/assess.ts";
import { handOver } from "../../notes/write/handover.ts";
import { parseNotes, type StoredNote } from "../../notes/stored.ts";
import { editable, removeNote, rewriteNote } from "../../notes/write/edits.ts";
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
    if (repeatsAmong(notes).length > 0) mergeEntries(tidy, path);
  }
  for (const group of repeatsAmong(crossNotes, ({ text }) => claimKey(text))) await mergeCrossNotes(tidy, group);
}

/** Where one of the duplicates is a person's, its wording is kept. */
function keeperOf(copies: StoredNote[]): StoredNote {
  return copies.toSorted((a, b) => SOURCES.indexOf(b.source) - SOURCES.indexOf(a.source))[0];
}

function mergeEntries(tidy: Tidy, path: string): void {
  const { tx } = tidy;
  const text = editable(tx, path)!;
  const { notes } = parseNotes(path, text);
  const kept = new Map<StoredNote, EntryRewrite>();
  const dropped = new Set<StoredNote>();
  for (const copies of repeatsAmong(notes)) {
    const keeper = keeperOf(copies);
    const union = unionOf([keeper, ...copies]);
    const otherDreams = new Set(copies.flatMap(({ dream }) => dream && dream !== union.dream ? dream : []));
    const links = [...otherDreams].map((dream) => `  Dream report: \`_dreams/${dream}/\``);
    if (keeper.kind === "file") kept.set(keeper, [keeper.entry!, union, links]);
    for (const copy of copies) if (copy !== keeper) dropped.add(copy);
    tidy.did("merged", path, `Merged ${copies.length} copies of "${shorten(keeper.text, 80)}"`);
  }
  const merged = rewriteEntries(text, notes.filter((note) => kept.has(note)).map((note) => kept.get(note)!));
  const spare = parseNotes(path, merged).notes.filter((_, index) => dropped.has(notes[index]));
  tx.write(path, removeEntries(merged, spare.map(({ entry }) => entry!)));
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
