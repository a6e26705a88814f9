/** What Markdown formatters do to a claim, as seen from Prettier, dprint and `deno fmt`. */
import { claimKey } from "./claim.ts";

/** Each thing that a formatter writes, and what may have stood there. */
const UNDO: Record<string, string> = { "**": "__", "_": "*", "~~": "~", "\\*": "*", "\\_": "_" };
const MARKS = /`[^`]*`|\\[*_]|\*\*|~~|(?<![\p{L}\d_])_(?!_)|(?<!_)_(?![\p{L}\d_])/gu;
/** With more marks than this, all those of one kind are undone together. */
const MOST_MARKS = 12;

function marksIn(text: string): RegExpExecArray[] {
  return [...text.matchAll(MARKS)].filter(([mark]) => mark in UNDO);
}

export function looksFormatted(text: string): boolean {
  return marksIn(text).length > 0;
}

/** The wordings that a formatter could have made this one from. */
export function* earlierWordings(text: string): Generator<string> {
  const marks = marksIn(text);
  const kinds = Object.keys(UNDO);
  const isFew = marks.length <= MOST_MARKS;
  const bits = new Map(marks.map(({ 0: mark, index }, at) => [index, isFew ? at : kinds.indexOf(mark)]));
  for (let chosen = 2 ** (isFew ? marks.length : kinds.length) - 1; chosen > 0; chosen--) {
    yield text.replace(MARKS, (mark, index) => bits.has(index) && chosen >> bits.get(index)! & 1 ? UNDO[mark] : mark);
  }
}

/** Equal for a claim and what a formatter makes of it. */
export function unformattedKey(text: string): string {
  return claimKey(text).replace(/ ?\\+(?=[!-/:-@[-`{-~]|$)/g, (escape) => escape.replace(/\\/g, "")).replaceAll(
    "*",
    "_",
  )
    .replaceAll("'", '"').replace(/~+/g, "~").replace(/ ?`+ ?/g, "`").replace(/(?<=\]\() | (?=\))/g, "").trimEnd();
}
