import { UserError } from "../errors.ts";
import { type Anchor, printAnchor } from "../format/anchor.ts";
import { noteId } from "../format/claim.ts";
import { parseCrossFile } from "../format/cross.ts";
import type { Content, Entry } from "../format/entry.ts";
import type { Problem } from "../format/lines.ts";
import { crossPath, ledgerPathOf, PREFERENCES_PATH, slugOfPath, sourceOf } from "../format/paths.ts";
import { parsePreferences } from "../format/preferences.ts";
import { type BackPointer, parseShadowFile } from "../format/shadow_file.ts";
import { Memo } from "../memo.ts";
import type { History } from "../format/history.ts";
import { Ledgers } from "../store/ledger.ts";
import type { Shadow } from "../store/shadow.ts";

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

const EMPTY: NoteFile = { notes: [], problems: [], pointsTo: [], backPointers: [], headings: [] };

/** The id that a text has, or would have, in a shadow file. */
export function idIn(path: string, anchor: Anchor | null, text: string): string {
  return noteId(anchor ? printAnchor(anchor) : path.slice(0, -".md".length), text);
}

/** The notes in any of the three kinds of shadow file. */
export function parseNotes(path: string, text: string | null): NoteFile {
  if (text === null) return EMPTY;
  const stored = (
    kind: StoredNote["kind"],
    anchor: Anchor | null,
    content: Content,
    entry: Entry | null,
    line: number,
  ): StoredNote => {
    const { text, status, source, labels, extra, refs, dream } = content;
    return {
      id: idIn(path, anchor, text),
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
    return { ...EMPTY, problems, notes: entries.map((entry) => stored("preference", null, entry, entry, entry.start)) };
  }
  if (slugOfPath(path) !== null) {
    const cross = parseCrossFile(text);
    const notes = cross.text ? [stored("cross", null, cross, null, cross.textSpan?.start ?? 0)] : [];
    return { ...EMPTY, problems: cross.problems, notes };
  }
  const file = sourceOf(path)!;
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
        return parseNotes(path, this.shadow.read(path));
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        return { ...EMPTY, problems: [{ line: 0, message: error.message }] };
      }
    });
  }

  /** Gives the history of each note in a shadow file, by id. */
  histories(path: string): (id: string) => History {
    const fresh = () => ({ ledgers: new Ledgers(this.shadow), folded: new Map<string, History>() });
    const { ledgers, folded } = this.#histories.get(path, this.shadow.stamp(ledgerPathOf(path)), fresh);
    return (id) => folded.get(id) ?? folded.set(id, ledgers.historyOf(path, id)).get(id)!;
  }
}
