/** Carries notes to where their code has gone, with all that points to them. */
import { type Anchor, parseAnchor, printAnchor, printRef } from "../../format/anchor.ts";
import { SHADOW_FOLDER, shadowPathOf, slugOfPath } from "../../format/paths.ts";
import { type Heading, newShadowFile, removeBackPointer, removeEntry } from "../../format/shadow_edit.ts";
import { parseShadowFile, type Section } from "../../format/shadow_file.ts";
import {
  addBody,
  bodyOf,
  isScaffolding,
  markFile,
  removeSections,
  renameSection,
  respellPointers,
  retitle,
} from "../../format/shadow_upkeep.ts";
import type { Transaction } from "../../store/transaction.ts";
import type { Note } from "../../notes/freshness/assess.ts";
import { pin } from "../../notes/write/handover.ts";
import { idFor } from "../../notes/stored.ts";
import { editable, rewriteNote, rewriteNotes } from "../../notes/write/edits.ts";
import type { UpkeepChange } from "./changes.ts";
import { readOr } from "./derived.ts";
import { destination, destinations, hasMoved, type Moves } from "./moves.ts";

export interface Relocation extends Moves {
  /** The outlines of the files that the code went to. */
  outlines: Map<string, Heading[]>;
}

/** Where a change to a note is said to be. */
export function aboutNote({ anchor, path, id, text }: Note): Omit<UpkeepChange, "type"> {
  return { file: anchor?.file ?? `${SHADOW_FOLDER}/${path}`, symbol: anchor?.symbol ?? null, id, text };
}

/** `notes` are all those that the moves may concern. Each is brought up to date in place. */
export function relocate(tx: Transaction, moves: Relocation, notes: Note[]): UpkeepChange[] {
  const changes: UpkeepChange[] = [...moves.files].filter(([from]) => tx.read(shadowPathOf(from)) !== null)
    .map(([from, file]) => ({ type: "renamed", file, from }));
  const relinked = new Set(notes.filter(({ refs }) => refs.some((ref) => hasMoved(moves, ref))));
  const refsOf = ({ refs }: Note) => destinations(moves, refs);
  // Bullets are rewritten while they are still where their ids say, and back-pointers once the shadows have moved.
  rewriteNotes(tx, [...relinked].filter(({ kind }) => kind === "file").map((note) => [note, { refs: refsOf(note) }]));
  moveText(tx, moves);
  for (const note of relinked) if (note.kind === "cross") relinkCross(tx, moves, note, refsOf(note));

  for (const note of new Map(notes.map((note) => [note.id, note])).values()) {
    const from = note.anchor && hasMoved(moves, note.anchor) ? printAnchor(note.anchor) : undefined;
    if (logMove(tx, moves, note) || relinked.has(note)) {
      note.refs = refsOf(note);
      changes.push({ type: from ? "moved" : "relinked", ...aboutNote(note), from });
    }
  }
  return changes;
}

function logMove(tx: Transaction, moves: Relocation, note: Note): boolean {
  const watched = (note.baseline?.fingerprints ?? []).map(({ anchor, now }) => parseAnchor(now ?? anchor));
  const renames = Object.fromEntries(
    watched.filter((place) => hasMoved(moves, place))
      .map((place) => [printAnchor(place), printAnchor(destination(moves, place))]),
  );
  const from = note.anchor && hasMoved(moves, note.anchor) ? { id: note.id, path: note.path } : undefined;
  if (!from && Object.keys(renames).length === 0) return false;
  if (from) {
    note.anchor = destination(moves, note.anchor!);
    note.path = shadowPathOf(note.anchor.file);
    note.id = idFor(tx, note.path, note.anchor, note.text);
  }
  pin(tx, note);
  tx.log(note.path, note.id, { type: "moved", from, renames });
  note.baseline &&= {
    at: note.baseline.at,
    fingerprints: note.baseline.fingerprints.map((fingerprint) => ({
      ...fingerprint,
      now: renames[fingerprint.now ?? fingerprint.anchor] ?? fingerprint.now,
    })),
  };
  return true;
}

function relinkCross(tx: Transaction, moves: Relocation, note: Note, refs: Anchor[]): void {
  rewriteNote(tx, note, { refs });
  // A renamed file has taken its back-pointer along, though the symbol may have gone elsewhere.
  for (const file of note.refs.flatMap(({ file }) => moves.files.get(file) ?? [])) {
    const text = !refs.some((ref) => ref.file === file) && readOr(tx, shadowPathOf(file), null);
    if (text) tx.write(shadowPathOf(file), removeBackPointer(text, slugOfPath(note.path)!));
  }
  const respell = (ref: string) =>
    hasMoved(moves, parseAnchor(ref)) ? printRef(destination(moves, parseAnchor(ref))) : ref;
  for (const path of new Set(refs.map(({ file }) => shadowPathOf(file)))) {
    const text = readOr(tx, path, null);
    if (text) tx.write(path, respellPointers(text, slugOfPath(note.path)!, respell));
  }
}

/** All text is lifted before any is put down, so that two files can swap names. */
function moveText(tx: Transaction, moves: Relocation): void {
  const sources = new Set([...moves.files.keys(), ...[...moves.symbols.keys()].map((key) => parseAnchor(key).file)]);
  const texts = new Map<string, string>();
  const parcels: { to: Anchor; body: string[] }[] = [];
  for (const file of sources) {
    const text = editable(tx, shadowPathOf(file));
    if (text === null) continue;
    texts.set(file, text);
    tx.remove(shadowPathOf(file));
  }
  // Files that stay come first, so that one that is renamed onto them finds them there.
  for (let [file, text] of [...texts].sort(([a], [b]) => +moves.files.has(a) - +moves.files.has(b))) {
    const target = moves.files.get(file) ?? file;
    const occupant = editable(tx, shadowPathOf(target));
    const home = occupant === null || isScaffolding(occupant) ? target : file;
    text = lift(text, file, home, moves, parcels);
    tx.write(shadowPathOf(home), home === file ? text : markFile(retitle(text, home), false));
  }
  for (const { to: { file, symbol }, body } of parcels) {
    const path = shadowPathOf(file);
    const symbols = moves.outlines.get(file) ?? [];
    const heading = symbol === null ? null : headingFor(symbols, symbol);
    tx.write(path, addBody(editable(tx, path) || newShadowFile(file), heading, body, symbols.map(({ name }) => name)));
  }
}

/** Takes out of the shadow of `file`, which is to become that of `home`, all that belongs elsewhere. */
function lift(
  text: string,
  file: string,
  home: string,
  moves: Relocation,
  parcels: { to: Anchor; body: string[] }[],
): string {
  const to = (symbol: string | null) => destination(moves, { file, symbol });
  const names = new Set(parseShadowFile(text).sections.flatMap(({ symbol }) => symbol ?? []));
  const renamed = new Set();
  for (const name of [...names]) {
    const target = to(name);
    if (target.file !== home || target.symbol === null || names.has(target.symbol)) continue;
    text = renameSection(text, name, headingFor(moves.outlines.get(home) ?? [], target.symbol));
    names.add(target.symbol);
    renamed.add(target.symbol);
  }
  const parsed = parseShadowFile(text);
  const leaves = ({ symbol, kind }: Section) =>
    kind !== "cross-references" && !renamed.has(symbol) &&
    printAnchor(to(symbol)) !== printAnchor({ file: home, symbol });
  for (const section of parsed.sections.filter(leaves)) {
    const body = bodyOf(parsed, section);
    if (body.length > 0) parcels.push({ to: to(section.symbol), body });
  }
  // A note under Cross-References is about the whole file, and leaves with it.
  const strays = to(null).file === home ? [] : parsed.sections.filter(({ kind }) => kind === "cross-references")
    .flatMap(({ entries }) => entries);
  for (const entry of strays.toReversed()) {
    parcels.push({ to: to(null), body: parsed.lines.slice(entry.start, entry.end) });
    text = removeEntry(text, entry);
  }
  return removeSections(text, leaves);
}

function headingFor(symbols: Heading[], name: string): Heading {
  const parent = name.includes(".") ? name.slice(0, name.lastIndexOf(".")) : null;
  return symbols.find((symbol) => symbol.name === name) ?? { name, kind: "function", parent };
}
