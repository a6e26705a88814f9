/** Answers and notes on a terminal. */
import { printAnchor } from "../format/anchor.ts";
import {
  describeAuthor,
  describeQuotation,
  describeReplay,
  describeTrust,
  placeOf,
  reasonOf,
  toDiscovery,
} from "../notes/describe.ts";
import type { Note } from "../notes/freshness/assess.ts";
import { isActive, isAlarming, isLive } from "../notes/rank.ts";
import { type Answer, type Colour, joinLines, type Lines } from "../ops/core/answer.ts";
import * as terminal from "./terminal.ts";

/** Stands for our own escapes while those of everyone else's text are taken out. */
const ESCAPE = `escape${Math.random()};`;

const paint = (colour: Colour, text: string): string => terminal.paint(colour, text, ESCAPE);

export async function render(text: Answer["text"]): Promise<string> {
  const lines = await text({ paint, notes: formatNotes, command: (words) => `\`shadow-ls ${words}\`` });
  return terminal.plain(joinLines(lines)).replaceAll(ESCAPE, "\x1b");
}

function formatNotes(notes: Note[], next?: (note: Note) => string[]): string {
  return joinLines(notes.map((note, index) => {
    const isNewPlace = index === 0 || placeOf(note) !== placeOf(notes[index - 1]);
    return [isNewPlace && [index > 0 && "", paint("bold", placeOf(note))], bodyOf(note, next?.(note) ?? [])];
  }));
}

function bodyOf(note: Note, next: string[]): Lines {
  const { conflict, dream, receipt } = toDiscovery(note);
  const text = note.text.replaceAll("\n", "\n  ");
  const labels = note.labels.length > 0
    ? paint(isAlarming(note) && isActive(note) ? "red" : "cyan", `[${note.labels.join(", ")}] `)
    : "";
  const details = [
    note.kind === "file" && note.refs.length > 0 && `also involves ${note.refs.map(printAnchor).join(", ")}`,
    reasonOf(note),
    conflict,
    describeQuotation(note),
    dream && `dream ${dream}`,
    receipt?.dream === null && `probe: ${receipt.command}`,
    describeAuthor(note) || null,
    describeReplay(note) || null,
    next.length > 0 && `next: ${next.join(", ").replaceAll(note.id, "ID")}`,
  ];
  const trust = paint(note.changed.length > 0 || note.orphaned ? "yellow" : "dim", describeTrust(note));
  return [
    `  ${labels}${isLive(note) ? text : paint("dim", text)}`,
    `    ${paint("dim", note.id)}  ${trust}`,
    details.map((detail) => typeof detail === "string" && `    ${paint("dim", detail)}`),
  ];
}
