/** Code as a row of words. It tells cheaply, with no parser, that an edit is more than a change of names. */
import { familyOf } from "../../languages.ts";

/** By each word that was replaced, the one that took its place. */
export type Swaps = Map<string, string>;

const WORD = String.raw`[\p{L}\p{N}_$]+`;
/** A string with no code in it. */
const LITERAL = String.raw`"(?:\\.|[^"\\\n{$])*"|'(?:\\.|[^'\\\n{$])*'`;
const HASH_COMMENT = String.raw`#(?!\{).*|"""[^]*?"""`;
const COMMENTS: Record<string, string> = {
  python: HASH_COMMENT,
  ruby: HASH_COMMENT,
  shell: HASH_COMMENT,
  lua: "--.*",
};
const SLASH_COMMENT = String.raw`//.*|/\*[^]*?\*/`;
/** Two texts that are out of step differ in most of their words. */
const MOST_SWAPS = 12;

/** The words that stand in place of others; null where the texts differ in more, comments and punctuation aside. */
export function swapsBetween(file: string, before: string, after: string): Swaps | null {
  const pattern = new RegExp(`${COMMENTS[familyOf(file)] ?? SLASH_COMMENT}|(${WORD})`, "gu");
  const [olds, news] = [before, after].map((text) => text.matchAll(pattern).map(([, word]) => word).filter(Boolean));
  const swaps: Swaps = new Map();
  for (const old of olds) {
    const word = news.next().value;
    if (word === old) continue;
    if (word === undefined || (swaps.get(old) ?? word) !== word || /^\d/.test(old) || /^\d/.test(word)) return null;
    if (swaps.set(old, word).size > MOST_SWAPS) return null;
  }
  return news.next().done ? swaps : null;
}

/** Makes the swaps throughout a text, but for its strings. */
export function respelled(text: string, swaps: Swaps): string {
  return text.replace(new RegExp(`${LITERAL}|${WORD}`, "gu"), (word) => swaps.get(word) ?? word);
}

export function wordsOf(text: string): Set<string> {
  return new Set(text.match(new RegExp(WORD, "gu")));
}

/** Finds a name where it is a whole word. */
export function wordPattern(name: string): RegExp {
  return new RegExp(`(?<![\\w$])${RegExp.escape(name)}(?![\\w$])`, "g");
}

export const lastPart = (name: string): string => name.slice(name.lastIndexOf(".") + 1);
