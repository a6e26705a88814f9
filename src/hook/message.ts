/** Notes as a model reads them: quoted, with how far to trust each, and within a budget. */
import { oneLine, shorten } from "../format/claim.ts";
import { DREAMS_FOLDER, SHADOW_FOLDER } from "../format/paths.ts";
import { describeFreshness, describeTrust, placeOf } from "../notes/describe.ts";
import type { Note } from "../notes/freshness/assess.ts";
import { singleQuoted } from "../text.ts";
import type { Visit } from "./types.ts";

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

/** A note's text is not cut shorter than this to make room for its place and standing. */
const LEAST_TEXT = 40;
/** With less room than this, only the best note is worth showing in part. */
const ROOM_FOR_PART = 300;

export function itemOf(note: Note): Item {
  const labels = note.labels.length > 0 ? ` [${note.labels.join(", ")}]` : "";
  const { receipt } = note.history;
  const standing = [
    describeTrust(note),
    !describeFreshness(note) &&
    (note.freshness === "fresh" ? "fresh" : "freshness unknown"),
    receipt?.dream &&
    `receipt in ${SHADOW_FOLDER}/${DREAMS_FOLDER}/${receipt.dream}/manifest.json`,
    `id ${note.id}`,
  ];
  const place = shorten(placeOf(note), 200) + labels;
  return {
    id: note.id,
    place,
    text: note.text,
    standing: standing.filter(Boolean).join("; "),
  };
}

/** An agent that was shown a note before its fix has not yet heard that it is back. */
export const relapseKey = (id: string): string => `${id} regression`;

export function relapseItem(note: Note): Item {
  const standing = `regression: this was fixed, and the change brings its old code back; id ${note.id}`;
  return { ...itemOf(note), id: relapseKey(note.id), standing };
}

/** The text, and the ids of the items that it had room for. */
export function compose(
  { opening, items, others = 0, command }: Message,
  maxChars: number,
) {
  const total = items.length + others;
  const lines = [opening];
  const shown: string[] = [];
  const isTight = maxChars - opening.length - command.length < ROOM_FOR_PART;
  const closing = (left: number) => left > 0 ? [`${left} more left out${isTight ? "" : `: ${command}`}`] : [];
  for (const item of items) {
    const left = maxChars -
      [...lines, ...closing(total - shown.length - 1), ""].join("\n").length;
    if (
      shown.length > 0 && left < Math.min(printItem(item).length, ROOM_FOR_PART)
    ) break;
    // One long note must not crowd out all that follow.
    const isLast = item === items.at(-1);
    lines.push(
      fitted(
        item,
        isLast ? left : Math.min(left, Math.max(maxChars / 2, ROOM_FOR_PART)),
      ),
    );
    shown.push(item.id);
  }
  return {
    text: shorten(
      [...lines, ...closing(total - shown.length)].join("\n"),
      maxChars,
    ),
    shown,
  };
}

/** Shortens the text; where too little of it would be left, the place goes, and then the standing. */
function fitted(item: Item, room: number): string {
  const forms = [item, { ...item, place: "" }];
  const bare = { ...item, place: "", standing: "" };
  const form = forms.find((form) => printItem(form, LEAST_TEXT).length <= room) ?? bare;
  let length = Math.min(item.text.length, room);
  while (length > 1 && printItem(form, length).length > room) length--;
  return printItem(form, Math.max(length, 1));
}

/** Quoted as JSON, and with no closing tag, so that a note can end neither its quotes nor the agent's own wrapper. */
function printItem(
  { place, text, standing }: Item,
  length = text.length,
): string {
  const parts = [
    "-",
    place,
    JSON.stringify(shorten(text, length)),
    standing && `(${standing})`,
  ];
  return oneLine(parts.filter(Boolean).join(" ")).replaceAll("</", "<\\/");
}

/** The command that shows a file's notes, as it would be typed where the agent is. */
export function showCommand({ shadow, cwd }: Visit, file: string): string {
  const absolute = `${shadow.root}/${file}`;
  const path = (absolute.startsWith(`${cwd}/`) ? absolute.slice(cwd.length + 1) : absolute)
    .replace(/^-/, "./-");
  return `shadow-ls show ${/^[\w./-]+$/.test(path) ? path : singleQuoted(path)}`;
}
