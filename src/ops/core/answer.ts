/** What an operation gives back. */
import { toDiscovery } from "../../notes/describe.ts";
import type { Note } from "../../notes/freshness/assess.ts";
import type { Discovery } from "../../plugin/api.ts";

export interface Answer<Value extends object = object> {
  /** Plain JSON, which `--json`, the editor's command and the tool all give. */
  value: Value;
  /** The same in words. The door makes it safe to show, so it may hold anyone's text. */
  text(style: Style): Lines | Promise<Lines>;
  /** For an editor, where `text` does not suit: it says the first line, and opens a page if there are more. */
  message?(style: Style): Lines;
  /** Said beside the text, and kept out of a pipe. */
  remarks?: Lines;
  /** A check or a run failed: exit code 1. */
  failed?: boolean;
}

/** Nested lists are flattened, and what is false or missing is left out. */
export type Lines = string | false | null | undefined | Lines[];

export type Colour = "bold" | "dim" | "red" | "green" | "yellow" | "blue" | "magenta" | "cyan";

/** How a door shows things. */
export interface Style {
  paint(colour: Colour, text: string): string;
  /** `next` gives the commands that each is followed by. */
  notes(notes: Note[], next?: (note: Note) => string[]): string;
  /** How the user runs one of our commands here, such as `refute ID`. */
  command(words: string): string;
}

export interface NoteAnswer extends Answer<Discovery> {
  note: Note;
}

export interface NoteList {
  discoveries: Discovery[];
  /** Counts the notes that a limit left out too. */
  total: number;
}

export function joinLines(lines: Lines): string {
  const flat = (part: Lines): string[] =>
    Array.isArray(part) ? part.flatMap(flat) : typeof part === "string" ? [part] : [];
  return flat(lines).join("\n");
}

/** One note, and what was `done` to it. */
export function oneNote(done: string, note: Note): NoteAnswer {
  return {
    note,
    value: toDiscovery(note),
    text: (style) => `${done} ${style.notes([note])}`,
    message: () => `${done.replace(/:$/, "")}: ${note.text.replace(/\s+/g, " ")}`,
  };
}

export function manyNotes(
  { notes, total = notes.length }: { notes: Note[]; total?: number },
  none = "No notes.",
): Answer<NoteList> {
  return {
    value: { discoveries: notes.map(toDiscovery), total },
    text: (style) => [
      total === 0 ? none : style.notes(notes),
      total > notes.length && style.paint("dim", `\n${notes.length} of ${total} shown.`),
    ],
  };
}
