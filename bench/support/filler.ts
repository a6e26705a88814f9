import type { Random } from "./random.ts";

const CONDITIONS = [
  "When $ is empty",
  "If $ is None",
  "On a second call with the same $",
  "With a negative $",
  "After $ has been closed",
  "Under concurrent access to $",
  "For a very long $",
  "When $ holds non-ASCII text",
  "If $ is missing",
  "With duplicate $ entries",
  "Inside a transaction on $",
  "When $ is a lazy object",
];
const EFFECTS = [
  "it returns the cached $ unchanged",
  "it raises ValueError before $ is set",
  "it silently drops the last $",
  "it mutates $ in place",
  "it falls back to the default $",
  "it runs one query for each $",
  "it skips validation of $",
  "it sorts $ by insertion order",
  "it leaves $ half written",
  "it lowercases $ first",
  "it swallows the error from $",
  "it copies $ only shallowly",
];
const ENDINGS = ["", "", ", so $ goes stale", ", and $ is never released", ", unlike $", ", which $ relies on"];

/** A made-up sentence in the manner of a note, from a file's own identifiers. It is filler, and says nothing true. */
export function fillerNote(random: Random, words: string[]): string {
  return `${random.pick(CONDITIONS)}, ${random.pick(EFFECTS)}${random.pick(ENDINGS)}.`.replaceAll(
    "$",
    () => random.pick(words),
  );
}

export function identifiersIn(text: string): string[] {
  return [...new Set([...text.match(/\b[A-Za-z]\w{4,30}\b/g) ?? [], "value", "result", "options"])];
}
