import { unlessRefused, UserError } from "../errors.ts";
import { type Anchor, printAnchor } from "../format/anchor.ts";
import { claimKey, noteId, secondId } from "../format/claim.ts";
import { parseCrossFile } from "../format/cross.ts";
import type { Content, Entry } from "../format/entry.ts";
import { indexLedger } from "../format/ledger.ts";
import type { Problem } from "../format/lines.ts";
import { crossPath, INDEX_PATH, ledgerPathOf, PREFERENCES_PATH, slugOfPath, subjectOf } from "../format/paths.ts";
import { parsePreferences } from "../format/preferences.ts";
import { type BackPointer, parseShadowFile } from "../format/shadow_file.ts";
import { Memo } from "../memo.ts";
import type { History } from "../format/history.ts";
import { Ledgers } from "../store/ledger.ts";
import type { Shadow, ShadowReader } from "../store/shadow.ts";
import type { Transaction } from "../store/transaction.ts";

/** A note as its Markdown has it. */
export interface StoredNote extends Content {
  id: string;
  kind: "file" | "cross" | "preference";
  /** Its shadow file, and its line there, counted from 0. */
  path: string;
  line: number;
  /** As its heading spells it. Null for a cross-cutting note, whose places are its `refs`, and for a preference. */
  anchor: Anchor | null;
  /** Its bullet; null for a cross-cutting note. */
  entry: Entry | null;
}

export interface NoteFile {
  notes: StoredNote[];
  problems: Problem[];
  /** The shadow paths of the cross-cutting notes that it points to. */
  pointsTo: string[];
  backPointers: BackPointer[];
  /** The symbols that have a heading, as it spells them, once for each heading. */
  headings: string[];
}

export const NO_NOTES: NoteFile = { notes: [], problems: [], pointsTo: [], backPointers: [], headings: [] };

/** A text's id in a shadow file, unless another claim has it; `idFor` looks. */
export function idIn(path: string, anchor: Anchor | null, text: string): string {
  return noteId(anchor ? printAnchor(anchor) : path.slice(0, -".md".length), text);
}

export const SECOND_IDS_PATH = ledgerPathOf(INDEX_PATH);

export function secondIds(reader: ShadowReader): Set<string> {
  try {
    return new Set(indexLedger(reader.read(SECOND_IDS_PATH) ?? "").keys());
  } catch (error) {
    return unlessRefused(new Set<string>())(error);
  }
}

const parsed = new WeakMap<Transaction, Map<string, { text: string | null; file: NoteFile }>>();

/** A file's notes as a transaction has them by now. */
export function notesIn(tx: Transaction, path: string): NoteFile {
  const files = parsed.get(tx) ?? parsed.set(tx, new Map()).get(tx)!;
  const text = tx.read(path);
  if (files.get(path)?.text !== text) files.set(path, { text, file: parseNotes(path, text, secondIds(tx)) });
  return files.get(path)!.file;
}

/** The id that a claim has, or would have, in a shadow file. A second id is written down, so that it stays the claim's. */
export function idFor(tx: Transaction, path: string, anchor: Anchor | null, text: string): string {
  const first = idIn(path, anchor, text);
  const second = secondId(first, text);
  if (secondIds(tx).has(second)) return second;
  const holder = notesIn(tx, path).notes.find(({ id }) => id === first);
  if (!holder || claimKey(holder.text) === claimKey(text)) return first;
  tx.log(INDEX_PATH, second, { type: "distinct" });
  return second;
}

/** Before a note is removed: a claim with the same hash, as a merge may bring, must not come into its id. */
export function keepSecondIds(tx: Transaction, { path, id }: { path: string; id: string }): void {
  for (const note of notesIn(tx, path).notes) {
    const isRival = note.id !== id && note.id.startsWith(id.slice(0, 6)) && idIn(path, note.anchor, note.text) === id;
    if (isRival) idFor(tx, path, note.anchor, note.text);
  }
}

/** The notes in any of the three kinds of shadow file. Of two claims with one id, the later takes its second id. */
export function parseNotes(path: string, text: string | null, seconds?: Set<string>): NoteFile {
  if (text === null) return NO_NOTES;
  const holders = new Map<string, string>();
  const idOf = (anchor: Anchor | null, text: string) => {
    const id = idIn(path, anchor, text);
    if (seconds?.size && seconds.has(secondId(id, text))) return secondId(id, text);
    const holder = holders.get(id) ?? holders.set(id, text).get(id)!;
    return holder === text || claimKey(holder) === claimKey(text) ? id : secondId(id, text);
  };
  const stored = (
    kind: StoredNote["kind"],
    anchor: Anchor | null,
    content: Content,
    entry: Entry | null,
    line: number,
  ): StoredNote => {
    const { text, status, source, labels, extra, refs, dream } = content;
    return {
      id: idOf(anchor, text),
      kind,
      path,
      line,
      anchor,
      text,
      status,
      source,
      labels,
      extra,
      refs,
      dream,
      entry,
    };
  };
  if (path === PREFERENCES_PATH) {
    const { entries, problems } = parsePreferences(text);
    return {
      ...NO_NOTES,
      problems,
      notes: entries.map((entry) => stored("preference", null, entry, entry, entry.start)),
    };
  }
  if (slugOfPath(path) !== null) {
    const cross = parseCrossFile(text);
    const notes = cross.text ? [stored("cross", null, cross, null, cross.textSpan?.start ?? 0)] : [];
    return { ...NO_NOTES, problems: cross.problems, notes };
  }
  const file = subjectOf(path)!;
  const { sections, problems, backPointers } = parseShadowFile(text);
  const notes = sections.flatMap(({ symbol, entries }) => {
    const anchor = { file, symbol };
    return entries.map((entry) => stored("file", anchor, entry, entry, entry.start));
  });
  const headings = sections.flatMap(({ symbol }) => symbol ?? []);
  return { notes, problems, pointsTo: backPointers.map(({ slug }) => crossPath(slug)), backPointers, headings };
}

/** Every place in the code that a note is about, its own first. */
export function placesOf(note: Pick<StoredNote, "anchor" | "refs">): Anchor[] {
  return note.anchor ? [note.anchor, ...note.refs] : note.refs;
}

/** Shadow files and their ledgers, parsed again only when they have changed. */
export class NoteFiles {
  #files = new Memo<NoteFile>(300);
  #histories = new Memo<{ ledgers: Ledgers; folded: Map<string, History> }>(300);

  constructor(private shadow: Shadow) {}

  /** A file that cannot be read has no notes, and one problem that says why. */
  read(path: string): NoteFile {
    return this.#files.get(path, this.shadow.stamp(path), () => {
      try {
        return parseNotes(path, this.shadow.read(path), secondIds(this.shadow));
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        return { ...NO_NOTES, problems: [{ line: 0, message: error.message }] };
      }
    });
  }

  /** Gives the history of each note in a shadow file, by id. */
  histories(path: string): (id: string) => History {
    const fresh = () => ({ ledgers: new Ledgers(this.shadow), folded: new Map<string, History>() });
    const { ledgers, folded } = this.#histories.get(path, this.shadow.stamp(ledgerPathOf(path)), fresh);
    return (id) => folded.get(id) ?? folded.set(id, this.#historyOf(ledgers, path, id)).get(id)!;
  }

  /** Two branches may each have recorded a claim under one id. Neither baseline is then surely this note's, so git's counts. */
  #historyOf(ledgers: Ledgers, path: string, id: string): History {
    const history = ledgers.historyOf(path, id);
    const { baseline, recordedAt } = history;
    if (!baseline || baseline.at === recordedAt) return history;
    const records = ledgers.eventsOf(path, id).filter(({ type }) => type === "recorded");
    const isShared = records.length > 1 && records.some(({ at }) => at === baseline.at) &&
      this.read(path).notes.some((note) => note.id !== id && idIn(path, note.anchor, note.text) === id);
    return isShared ? { ...history, baseline: null } : history;
  }
}
