/** The file in which a person writes a note. As in a commit message, the cursor starts where the text goes. */
import { isOneOf, LABELS } from "../format/vocabulary.ts";
import type { Draft } from "../notes/write/draft.ts";

const HELP = /^<!-- shadow: .*-->\s*$/;
const FIELD = /^\s*(about|labels?|also involves)\s*:(.*)$/i;

export function printDraft({ anchor, text, labels = [], alsoInvolves = [] }: Draft): string {
  return [
    text,
    "",
    "<!-- shadow: Write the note above, and save. Empty, it records nothing. -->",
    `<!-- shadow: Labels are ${LABELS.join(", ")}. -->`,
    `About: ${anchor}`,
    `Labels: ${labels.join(", ")}`,
    `Also involves: ${alsoInvolves.join(", ")}`,
    "",
  ].join("\n");
}

/**
 * Every line that is no help and no field is the note's text, wherever it was typed. Fields count only below the help,
 * while that is there, so that a note may begin with "About:". `anchor` stands where the draft no longer names one.
 */
export function parseDraft(content: string, anchor: string): Draft {
  const lines = content.replace(/^\uFEFF/, "").split(/\r\n?|\n/);
  const help = lines.findIndex((line) => HELP.test(line));
  const text: string[] = [];
  const labels: string[] = [];
  const alsoInvolves: string[] = [];
  for (const [at, line] of lines.entries()) {
    const [, key, value] = at > help && FIELD.exec(line) || [];
    if (!key) text.push(HELP.test(line) ? "" : line);
    else if (/^about/i.test(key)) anchor = unquoted(value) || anchor;
    else if (/^label/i.test(key)) labels.push(...value.split(/[\s,[\]]+/).filter(Boolean));
    else alsoInvolves.push(...value.split(",").map(unquoted).filter(Boolean));
  }
  return { anchor, text: text.join("\n").trim(), labels, alsoInvolves };
}

function unquoted(anchor: string): string {
  return anchor.replaceAll("`", "").trim();
}

/**
 * Whether a save may have come in the middle of a field, as one at a pause in the typing does. `line` is where the last
 * edit was. A word that begins no label is a mistake however it goes on.
 */
export function mayBeUnfinished(content: string, line: number | undefined): boolean {
  const words = parseDraft(content, "").labels!.map((word) => word.toLowerCase()).filter((word) =>
    !isOneOf(LABELS, word)
  );
  if (words.length > 0) return words.every((word) => LABELS.some((label) => label.startsWith(word)));
  return line !== undefined && FIELD.test(content.split(/\r\n?|\n/)[line] ?? "");
}
