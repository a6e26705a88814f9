/** Notes on a terminal. */
import { printAnchor } from "../format/anchor.ts";
import { describeTrust, placeOf, toDiscovery } from "../notes/describe.ts";
import type { Note } from "../notes/freshness/assess.ts";
import { isAlarming, isLive } from "../notes/rank.ts";
import type { Context } from "./context.ts";
import { paint, plain } from "./terminal.ts";

/** Prints the `List` of the JSON interface. `total` counts the notes that a limit left out too. */
export function reportNotes(context: Context, notes: Note[], { total = notes.length, none = "No notes." } = {}): void {
  context.report({ discoveries: context.json ? notes.map(toDiscovery) : [], total }, () => {
    const blocks = notes.map((note, index) => {
      const isNewPlace = index === 0 || placeOf(note) !== placeOf(notes[index - 1]);
      return isNewPlace ? `${index > 0 ? "\n" : ""}${formatNote(note)}` : bodyOf(note);
    });
    return total === 0
      ? none
      : [...blocks, ...total > notes.length ? [paint("dim", `\n${notes.length} of ${total} shown.`)] : []];
  });
}

export function reportNote(context: Context, done: string, note: Note): void {
  context.report(toDiscovery(note), () => `${done} ${formatNote(note)}`);
}

export function formatNote(note: Note): string {
  return `${paint("bold", plain(placeOf(note)))}\n${bodyOf(note)}`;
}

function bodyOf(note: Note): string {
  const { conflict, dream } = toDiscovery(note);
  const text = plain(note.text).replaceAll("\n", "\n  ");
  const labels = note.labels.length > 0
    ? paint(isAlarming(note) ? "red" : "cyan", `[${plain(note.labels.join(", "))}] `)
    : "";
  const details = [
    note.kind === "file" && note.refs.length > 0 && `also involves ${note.refs.map(printAnchor).join(", ")}`,
    note.status === "refuted" && note.history.closed?.reason,
    conflict,
    dream && `dream ${dream}`,
  ].filter((detail) => typeof detail === "string");
  const trust = paint(note.changed.length > 0 || note.orphaned ? "yellow" : "dim", plain(describeTrust(note)));
  return [
    `  ${labels}${isLive(note) ? text : paint("dim", text)}`,
    `    ${paint("dim", note.id)}  ${trust}`,
    ...details.map((detail) => `    ${paint("dim", plain(detail))}`),
  ].join("\n");
}
