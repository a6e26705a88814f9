/** Notes as a model reads them: quoted, with how far to trust each, and within a budget. */
import { oneLine, shorten } from "../format/claim.ts";
import { DREAMS_FOLDER, SHADOW_FOLDER } from "../format/paths.ts";
import { describeFreshness, describeTrust, placeOf } from "../knowledge/describe.ts";
import type { Note } from "../knowledge/freshness.ts";
import type { Visit } from "./respond.ts";

/** One line of a message. Only its text is shortened to fit. */
export interface Item {
  id: string;
  place: string;
  text: string;
  standing: string;
}

export interface Message {
  opening: string;
  /** The best first. */
  items: Item[];
  /** How many more notes there are than `items`. */
  others?: number;
  /** The command that shows all of them. */
  command: string;
}

/** A note's text is not cut shorter than this to make room for the words round it. */
const LEAST_TEXT = 40;

export function itemOf(note: Note): Item {
  const labels = note.labels.length > 0 ? ` [${note.labels.join(", ")}]` : "", { receipt } = note.history;
  const standing = [
    describeTrust(note),
    !describeFreshness(note) && (note.freshness === "fresh" ? "fresh" : "freshness unknown"),
    receipt && `receipt in ${SHADOW_FOLDER}/${DREAMS_FOLDER}/${receipt.dream}/manifest.json`,
    `id ${note.id}`,
  ];
  const place = shorten(placeOf(note), 200) + labels;
  return { id: note.id, place, text: note.text, standing: standing.filter(Boolean).join("; ") };
}

/** The text, and the ids of the items that it had room for. */
export function compose({ opening, items, others = 0, command }: Message, maxChars: number) {
  const total = items.length + others, lines = [opening], shown: string[] = [];
  const closing = (left: number) => left > 0 ? [`${left} more left out: ${command}`] : [];
  for (const item of items) {
    const room = maxChars - [...lines, ...closing(total - shown.length - 1), ""].join("\n").length;
    const line = lineOf(item, room);
    // Only the best is shown in part.
    if (shown.length > 0 && (line.length > room || line !== lineOf(item, Infinity))) break;
    lines.push(line);
    shown.push(item.id);
  }
  return { text: shorten([...lines, ...closing(total - shown.length)].join("\n"), maxChars), shown };
}

/** Quoted as JSON, and with no closing tag, so that a note can end neither its quotes nor the agent's own wrapper. */
function lineOf({ place, text, standing }: Item, room: number): string {
  const print = (length: number) =>
    oneLine(`- ${place && `${place} `}${JSON.stringify(shorten(text, length))}${standing && ` (${standing})`}`)
      .replaceAll("</", "<\\/");
  const whole = print(text.length);
  return whole.length <= room ? whole : print(Math.max(text.length - (whole.length - room), LEAST_TEXT));
}

/** The command that shows a file's notes, as it would be typed where the agent is. */
export function showCommand({ shadow, cwd }: Visit, file: string): string {
  const absolute = `${shadow.root}/${file}`;
  const path = (absolute.startsWith(`${cwd}/`) ? absolute.slice(cwd.length + 1) : absolute).replace(/^-/, "./-");
  return `shadow-ls show ${/^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", `'\\''`)}'`}`;
}
