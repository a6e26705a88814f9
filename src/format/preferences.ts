import { escapeClaim, oneLine } from "./claim.ts";
import type { Entry } from "./entry.ts";
import { conflictsIn, type Problem } from "./lines.ts";
import { addItem, removeEntry } from "./shadow_edit.ts";
import { parseShadowFile } from "./shadow_file.ts";
import type { NoteSource } from "./vocabulary.ts";

const NO_PREFERENCES = "_No preferences recorded yet._";
export const EMPTY_PREFERENCES = `# Preferences\n\n${NO_PREFERENCES}\n`;

/** A preference is a person's wish, not a claim: it has no status, and is the user's unless it says otherwise. */
export function parsePreferences(text: string): { entries: Entry[]; problems: Problem[] } {
  const { lines, sections } = parseShadowFile(text);
  const entries = sections.flatMap((section) => section.entries).map((entry): Entry => (
    { ...entry, status: entry.reading?.status ?? "verified", source: entry.reading?.source ?? "user" }
  ));
  const unknownWords = entries.flatMap(({ reading, start }) =>
    reading?.problems.map((message) => ({ line: start, message })) ?? []
  );
  return { entries, problems: [...conflictsIn(lines), ...unknownWords] };
}

export function addPreference(text: string, preference: string, source: NoteSource): string {
  const file = parseShadowFile(text);
  const section = file.sections.at(-1)!;
  const lines = [`- ${escapeClaim(oneLine(preference))}`, `  _(source: ${source})_`];
  return addItem(text, file, section, section.entries, lines);
}

export function removePreference(text: string, entry: Entry): string {
  return removeEntry(text, entry, NO_PREFERENCES);
}
