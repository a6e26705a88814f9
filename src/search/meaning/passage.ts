import type { Anchor } from "../../format/anchor.ts";

export const RECIPE = 1;
const MOST_FOLDERS = 4;

/** What the model reads of a note: its place, spelt as words, and its text. Raise `RECIPE` when this changes. */
export function passageOf(place: Anchor | undefined, text: string): string {
  if (!place) return text;
  const path = place.file.replace(/\.\w+$/, "").split("/").slice(-MOST_FOLDERS).join(" ");
  const words = `${path} ${place.symbol ?? ""}`.replace(/(?<=\p{Ll})(?=\p{Lu})|[_.:\s]+/gu, " ").trim();
  return `${words.replace(/ +/g, " ")}: ${text}`;
}
