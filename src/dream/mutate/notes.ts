/** The words of mutate's notes, and how one that was filed before is known again. */
import type { Anchor } from "../../format/anchor.ts";
import { shorten } from "../../format/claim.ts";
import { codeSpan } from "../archive/receipt.ts";
import type { Mend } from "../types.ts";
import { type Mutant, SHIFTED } from "./mutants.ts";
import type { ParsedSource, Routine } from "./source.ts";

/** A possible note, with the changes that would show it to be true. */
export interface Finding {
  anchor: Anchor;
  words: Words;
  mutants: Mutant[];
  source: ParsedSource;
  /** The functions that it is about. */
  routines: Routine[];
}

interface Words {
  /** How the sentence opens where every test had its say. */
  verdict: "Nothing checks" | "No test runs" | "No test takes" | "No test trips";
  what: string;
  change: string;
}

/** Why some tests had no say. */
export type Caveat = "some were skipped" | "some were set aside" | "some are built only with other flags";

const QUOTED_CHARACTERS = 80;
const ORDINALS = ["first", "second", "third", "fourth", "fifth"];

/** Whether a note's text is one of ours. */
export function isMutationNote(text: string): boolean {
  return /\b[Tt]he tests still pass (?:when|without)\b/.test(text);
}

/** The code that a note quotes. It stays the same when tests are skipped, and from one release to the next. */
export function gistOf(text: string): string {
  return text.split(": the tests still pass ")[0].match(/`.*`/)?.[0].replace("` in the guard `", "` in `") ?? "";
}

export function sentenceOf({ words: { verdict, what, change } }: Finding, caveat?: Caveat): string {
  if (!caveat) return `${verdict} ${what}: the tests still pass ${change}.`;
  const subject = what.replace(/^any\b/, "every").replace(/^\w/, (letter) => letter.toUpperCase());
  return `${subject} may be untested: the tests still pass ${change}, but ${caveat}.`;
}

export function nameOfFix({ commit, subject }: Mend): string {
  return `the fix ${code(`${commit.slice(0, 7)} ${subject}`)}`;
}

/** The finding that no test runs a function, or any function of a type or a file. */
export function neverRun(source: ParsedSource, symbol: string | null, routines: Routine[]): Finding {
  const isOne = routines.every(({ name }) => name === symbol);
  const what = symbol === null ? "any function in this file" : isOne ? code(symbol) : `any method of ${code(symbol)}`;
  const words: Words = { verdict: "No test runs", what, change: `when ${isOne ? "it" : "each"} aborts on entry` };
  return {
    anchor: { file: source.file, symbol },
    words,
    mutants: routines.map(({ abort }) => abort),
    source,
    routines,
  };
}

/** The finding that the tests let one change to a function through. */
export function unchecked(source: ParsedSource, routine: Routine, mutant: Mutant): Finding {
  const words = wordsFor(mutant, which(mutant, routine));
  return { anchor: { file: source.file, symbol: routine.name }, words, mutants: [mutant], source, routines: [routine] };
}

/** The finding that the tests let a past fix be undone. It is on the function of the first mutant. */
export function undone(source: ParsedSource, routines: Routine[], mutants: Mutant[], fix: Mend): Finding {
  const words: Words = { verdict: "Nothing checks", what: nameOfFix(fix), change: "when it is undone" };
  return { anchor: { file: source.file, symbol: mutants[0].symbol || null }, words, mutants, source, routines };
}

function wordsFor({ kind, from, part, guard }: Mutant, which: string): Words {
  const whole = which + code(from);
  const checks = (what: string, change: string): Words => ({ verdict: "Nothing checks", what, change });
  switch (kind) {
    case "boundary":
      return checks(`the boundary of ${whole}`, `when ${code(part)} becomes ${code(SHIFTED[part])}`);
    case "flip":
      return checks(`which way ${whole} goes`, "when the condition is flipped");
    case "drop-operand":
      return checks(`the ${code(part)} in ${guard && !which ? "the guard " : ""}${whole}`, "without it");
    case "drop":
      return checks(`the effect of ${whole}`, "without it");
    default:
      return guard
        ? { verdict: "No test trips", what: `${which || "the "}guard ${code(part)}`, change: "when its branch aborts" }
        : { verdict: "No test takes", what: `the branch for ${which}${code(part)}`, change: "when it aborts" };
  }
}

/** "the second ", where a function has the same code more than once. */
function which(mutant: Mutant, { mutants }: Routine): string {
  const quoted = (each: Mutant) => code(each.kind === "abort-branch" ? each.part : each.from) + code(each.part);
  const twins = mutants.filter((each) => each.kind === mutant.kind && quoted(each) === quoted(mutant));
  const place = twins.indexOf(mutant);
  return twins.length === 1 ? "" : place < ORDINALS.length ? `the ${ORDINALS[place]} ` : `occurrence ${place + 1} of `;
}

export function code(text: string): string {
  return codeSpan(shorten(text.replace(/\s*\n\s*/g, " ").trim(), QUOTED_CHARACTERS));
}
