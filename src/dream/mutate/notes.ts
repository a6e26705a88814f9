/** The words of mutate's notes. The same finding always gets the same words, so it is never filed twice. */
import type { Anchor } from "../../format/anchor.ts";
import { shorten } from "../../format/claim.ts";
import { codeSpan } from "../archive/receipt.ts";
import { type Mutant, SHIFTED } from "./mutants.ts";
import type { ParsedSource, Routine } from "./source.ts";

/** A possible note, with the changes that would show it to be true. */
export interface Finding {
  anchor: Anchor;
  text: string;
  mutants: Mutant[];
  source: ParsedSource;
  /** The functions that it is about. */
  routines: Routine[];
}

const QUOTED_CHARACTERS = 80;
const ORDINALS = ["first", "second", "third", "fourth", "fifth"];

/** Whether a note's text is one of ours. */
export function isMutationNote(text: string): boolean {
  return /\b[Tt]he tests still pass (?:when|without)\b/.test(text);
}

/** The finding that no test runs a function, or any function of a type or a file. */
export function neverRun(source: ParsedSource, symbol: string | null, routines: Routine[]): Finding {
  const text = symbol === null
    ? "No test runs any function in this file: the tests still pass when each aborts on entry."
    : routines.every(({ name }) => name === symbol)
    ? `No test runs ${code(symbol)}: the tests still pass when it aborts on entry.`
    : `No test runs any method of ${code(symbol)}: the tests still pass when each aborts on entry.`;
  return { anchor: { file: source.file, symbol }, text, mutants: routines.map(({ abort }) => abort), source, routines };
}

/** The finding that the tests let one change to a function through. */
export function unchecked(source: ParsedSource, routine: Routine, mutant: Mutant): Finding {
  const text = sentence(mutant, which(mutant, routine));
  return { anchor: { file: source.file, symbol: routine.name }, text, mutants: [mutant], source, routines: [routine] };
}

function sentence({ kind, from, part }: Mutant, which: string): string {
  const whole = which + code(from);
  switch (kind) {
    case "boundary":
      return `Nothing checks the boundary of ${whole}: the tests still pass when ${code(part)} becomes ${
        code(SHIFTED[part])
      }.`;
    case "flip":
      return `Nothing checks which way ${whole} goes: the tests still pass when the condition is flipped.`;
    case "drop-operand":
      return `Nothing checks the ${code(part)} in ${whole}: the tests still pass without it.`;
    case "drop":
      return `Nothing checks the effect of ${whole}: the tests still pass without it.`;
    default:
      return `No test takes the branch for ${which}${code(part)}: the tests still pass when it aborts.`;
  }
}

/** "the second ", where a function has the same code more than once. */
function which(mutant: Mutant, { mutants }: Routine): string {
  const quoted = (each: Mutant) => code(each.kind === "abort-branch" ? each.part : each.from) + code(each.part);
  const twins = mutants.filter((each) => each.kind === mutant.kind && quoted(each) === quoted(mutant));
  const place = twins.indexOf(mutant);
  return twins.length === 1 ? "" : place < ORDINALS.length ? `the ${ORDINALS[place]} ` : `occurrence ${place + 1} of `;
}

function code(text: string): string {
  return codeSpan(shorten(text.replace(/\s*\n\s*/g, " ").trim(), QUOTED_CHARACTERS));
}
