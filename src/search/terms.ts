/** Turns notes and queries into the words that are compared. */
import { stemmer } from "stemmer";
import { THESAURUS } from "./thesaurus.ts";

const STOP_WORDS = new Set(
  `a about an and any are as at be because been being but by can could did do does for from gets had has have how i if in
  into is it its just may me my of on or our s should so some such t than that the their them then there these they this
  those to up was we were what when where whether which while who why will with would you your`.split(/\s+/),
);
const WORD = /[\p{L}\p{N}_]+/gu;
/** The parts of `parseHTTPHeader2` or `max_retries`. Scripts that put no spaces between words go by the character. */
const PART = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{N}+|\p{L}+/gu;

/** A large shadow repeats a few thousand words. */
const known = new Map<string, string[]>();

/** The stem of each word. An identifier gives its parts and its whole, so `maxRetries` and `max_retries` are alike. */
export function termsOf(text: string): string[] {
  const words = text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/n['’]t\b/g, " not").match(WORD) ?? [];
  if (known.size > 100_000) known.clear();
  return words.flatMap((word) => known.get(word) ?? known.set(word, termsOfWord(word)).get(word)!);
}

function termsOfWord(word: string): string[] {
  const parts = (word.match(PART) ?? []).map((part) => part.toLowerCase());
  const whole = parts.length > 1 ? [parts.join("")] : [];
  return [...parts.filter((part) => !STOP_WORDS.has(part)), ...whole].map((part) => stemmer(part));
}

let concepts: Map<string, string[]> | undefined;

/** One token for each line of the thesaurus that holds one of the terms. No word can be spelled like such a token. */
export function conceptsOf(terms: string[]): string[] {
  if (!concepts) {
    concepts = new Map();
    for (const [index, words] of THESAURUS.entries()) {
      for (const stem of new Set(words.map((word) => stemmer(word)))) {
        concepts.set(stem, [...concepts.get(stem) ?? [], `_${index}`]);
      }
    }
  }
  return [...new Set(terms.flatMap((term) => concepts!.get(term) ?? []))];
}
