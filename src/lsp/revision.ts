/** What a keystroke does to a file's notes and findings. Only those that it touches are worked out again. */
import { type Anchor, parseAnchor, resolveSymbol } from "../format/anchor.ts";
import { findingsIn } from "../notes/findings.ts";
import type { Note } from "../notes/freshness/assess.ts";
import { fingerprintIn } from "../code/fingerprints.ts";
import { textNaming } from "../code/names.ts";
import type { Project } from "../notes/project.ts";
import { byTrust } from "../notes/rank.ts";
import type { SourceFile } from "../code/sources.ts";
import { placesOf } from "../notes/stored.ts";
import type { Finding } from "../plugin/api.ts";
import type { Outline } from "../symbols/types.ts";
import { assessAfter } from "../upkeep/pending/notes.ts";
import type { Moves } from "../upkeep/update/moves.ts";

/** One version of a file. Its notes are in trust order. */
export interface Revision {
  source: SourceFile;
  outline: Outline;
  notes: Note[];
  findings: Finding[];
}

/** A note or a finding that the edit leaves alone is the same object as before. */
export async function revise(
  project: Project,
  moves: Moves,
  old: Revision,
  source: SourceFile,
  outline: Outline,
): Promise<Revision> {
  const { file } = source;
  const isInPlace = haveSameNames(old.outline, outline);
  const isTouched = touchedBy(old.outline, outline, isInPlace);
  const edited = new Map<string, boolean>();
  const isEdited = (name: string) =>
    edited.get(name) ??
      edited.set(name, textNaming(old.source, old.outline, name) !== textNaming(source, outline, name)).get(name)!;
  const touched = old.notes.filter((note) =>
    restsOn(note).some((place) => place.file === file && isTouched(place.symbol)) ||
    (note.reads ?? [""]).some(isEdited) || old.outline.broken !== outline.broken && !!note.reads?.length
  );
  const judged = await assessAfter(project, moves, touched);
  const renewed = new Map(touched.map((note, at) => [note, judged[at]]));
  const notes = old.notes.map((note) => renewed.get(note) ?? note).sort(byTrust);
  // Some findings cover the first line, and a plugin's may be anywhere.
  if (!isInPlace || firstLineOf(old.source) !== firstLineOf(source) || project.plugins.has("diagnostics")) {
    return { source, outline, notes, findings: await findingsIn(project, file, notes) };
  }
  // A gap's line can move while every name stays.
  const ids = new Set<string | null>(
    [...touched, ...notes.filter(({ history }) => history.receipt?.gap)].map(({ id }) => id),
  );
  const made = await findingsIn(project, file, notes.filter(({ id }) => ids.has(id)));
  const findings = [...old.findings.filter(({ id }) => !ids.has(id)), ...made].sort((a, b) => a.line - b.line);
  return { source, outline, notes, findings: inTrustOrder(findings, new Set(made.map(({ line }) => line)), notes) };
}

/** Puts the findings on each of some lines in the order of their notes. */
function inTrustOrder(findings: Finding[], lines: Set<number>, notes: Note[]): Finding[] {
  const ids = new Set(findings.filter(({ line }) => lines.has(line)).map(({ id }) => id));
  const ranks = new Map<string | null, number>(notes.filter(({ id }) => ids.has(id)).map(({ id }, at) => [id, at]));
  return findings.sort((a, b) => a.line - b.line || (lines.has(a.line) ? ranks.get(a.id)! - ranks.get(b.id)! : 0));
}

/** Whether two outlines have the same names in the same places, as they do after most keystrokes. */
function haveSameNames(was: Outline, is: Outline): boolean {
  return was.symbols.length === is.symbols.length && was.symbols.every(({ name, nameRange: { start, end } }, at) => {
    const other = is.symbols[at];
    const range = other.nameRange;
    return name === other.name && start.line === range.start.line && start.character === range.start.character &&
      end.line === range.end.line && end.character === range.end.character;
  });
}

/** Gives a test of whether a name, or with null the file, stands for other code now. */
function touchedBy(was: Outline, is: Outline, isInPlace: boolean): (symbol: string | null) => boolean {
  if (isInPlace) {
    const changed = is.symbols.filter(({ fingerprint }, at) => fingerprint !== was.symbols[at].fingerprint);
    const names = new Set(
      changed.flatMap(({ name }) => name.split(".").map((_, at, parts) => parts.slice(at).join("."))),
    );
    return (symbol) => symbol === null ? was.fingerprint !== is.fingerprint : names.has(symbol);
  }
  const verdicts = new Map<string | null, boolean>();
  const differs = (symbol: string | null) =>
    fingerprintIn(was, symbol) !== fingerprintIn(is, symbol) ||
    (symbol !== null && resolveSymbol(was.symbols, symbol)[0]?.name !== resolveSymbol(is.symbols, symbol)[0]?.name);
  return (symbol) => verdicts.get(symbol) ?? verdicts.set(symbol, differs(symbol)).get(symbol)!;
}

function firstLineOf({ text }: SourceFile): string {
  return /^[^\r\n]*/.exec(text)![0];
}

const places = new WeakMap<Note, Anchor[]>();

/** Every place whose code has a say in a note's freshness. */
export function restsOn(note: Note): Anchor[] {
  if (!places.has(note)) {
    const printed = (note.baseline?.fingerprints ?? []).map(({ anchor, now }) => parseAnchor(now ?? anchor));
    places.set(note, [...placesOf(note), ...printed]);
  }
  return places.get(note)!;
}
