/** How much a gap in the tests would matter, and why. */
import { touches } from "../../git/changed_lines.ts";
import type { Mend } from "../types.ts";
import { isMutable } from "./dialects.ts";
import type { Kind, Mutant } from "./mutants.ts";
import { type Finding, nameOfFix } from "./notes.ts";
import type { Guard } from "./purpose.ts";
import { linesOfMutant } from "./source.ts";
import type { WorkingCopy } from "./working_copy.ts";

export interface Weighed extends Finding {
  worth: number;
  /** A sentence for the note, where its first does not say why it matters. */
  why?: string;
}

/** On a whole project, a gap that is worth less is tried only to make up a few notes, and one worth 0 never. */
export const WORTH_A_NOTE = 50;

const UNDONE_FIX = 100;
const GUARDS: Record<Guard, number> = { hostile: 70, value: 50, type: 20 };
const FIXED_LINE = { mostLines: 12, worth: 45 };
const OFTEN_FIXED = { times: 3, worth: 32 };
const MUCH_USED = { calls: 8, worth: 30 };
/** The larger the change that gets through, the less likely it is to make no difference. */
const KINDS: Partial<Record<Kind, number>> = { "flip": 20, "drop": 15, "drop-operand": 5, "boundary": 4 };

/** Fixes of words, or of what one plain run of the tests on one machine cannot show. */
const UNTESTABLE_FIX =
  /\b(?:windows|win32|macos|osx|browsers?|IE ?\d*|safari|(?:py(?:thon)?|node(?:\.?js)?|go|rust) ?v?\d[\d.]*|pypy|msrv|compat\w*|perf\w*|slow|speed|efficien\w*|lazily import|alloc\w*|warnings?|deprecat\w*|32.?bit|races?|racy|re-?export\w*|__all__|variable names?|renam\w*|messages?|tests?|types|typings?|type hints?|annotations?|(?:broad|wid|narrow)\w* (?:the )?type|review)\b/i;

/** A subject about how the code is written, and not about what it does. */
const TIDYING =
  /\b(?:(?:stop|avoid) using|(?:don'?t|do not|no longer) use|use .+ instead of|replace .+ with|refactor\w*|simplif\w*|clean(?:ed)?[- ]?up|tidy|readab\w*|redundant|unnecessary|unneeded|unused|dead code|inspections?|smells?|\w*lint\w*|vet|staticcheck|clippy|mypy|flake8|ruff|code style|style fix\w*)\b/i;

export function isTestable({ subject }: Mend): boolean {
  return !UNTESTABLE_FIX.test(subject) && !TIDYING.test(subject);
}

export interface Standing {
  /** Those of the finding's file, the latest first. */
  fixes: Mend[];
  calls: Map<string, number>;
}

export function weigh(finding: Finding, { fixes, calls }: Standing): Weighed {
  const { mutants: [mutant], source, anchor: { symbol } } = finding;
  if (mutant.kind === "undo") return { ...finding, worth: UNDONE_FIX };
  if (mutant.kind === "abort" || isSlight(mutant)) return { ...finding, worth: 0 };
  const fix = fixes.find((fix) => isSmall(fix) && touches(fix.lines, linesOfMutant(source, mutant)));
  const times = fixes.filter(({ symbols }) => symbols.includes(symbol!)).length;
  const uses = calls.get(symbol!) ?? 0;
  const reasons: [number, string][] = [];
  if (fix) reasons.push([FIXED_LINE.worth, `This line comes from ${nameOfFix(fix)}.`]);
  if (times >= OFTEN_FIXED.times) reasons.push([OFTEN_FIXED.worth, `This function has been fixed ${times} times.`]);
  if (uses >= MUCH_USED.calls) reasons.push([MUCH_USED.worth, `This function is called in ${uses} places.`]);
  const [standing = 0, why] = reasons[0] ?? [];
  const guard = guardWorth(mutant);
  const worth = Math.max(guard, standing) + Math.min(guard, standing) / 4 + (KINDS[mutant.kind] ?? 0);
  return { ...finding, worth, why };
}

/** Changes that mostly make no difference when they survive, wherever they are. */
function isSlight(mutant: Mutant): boolean {
  const { kind, from, part, guard } = mutant;
  // The rest of a condition, or the callers, often imply one side of an `&&`. They seldom imply a bound.
  if (kind === "drop-operand") return isConjunction(mutant) && !/\s[<>]=?\s/.test(part);
  if (kind !== "boundary" || guard === undefined) return false;
  // A limit against abuse is a round number, and one more or less is as good. A guard that compares with 1 sets none.
  return guard === "hostile" || /^1\s*[<>]|[<>]=?\s*1$/.test(from);
}

/** In a larger fix, most lines are not what mends the bug. */
function isSmall({ lines }: Mend): boolean {
  return lines.reduce((sum, [first, last]) => sum + last - first + 1, 0) <= FIXED_LINE.mostLines;
}

/** The order in which to try findings. A flip says much when it survives, but it hardly ever does. */
export function promiseOf({ worth, mutants: [{ kind }] }: Weighed): number {
  return kind === "flip" ? worth - 2 * KINDS.flip! : worth;
}

function guardWorth(mutant: Mutant): number {
  const { guard, kind, symbol } = mutant;
  // A guard that lacks one side of an `&&` refuses more, and so lets nothing in.
  if (!guard || (kind === "drop-operand" && isConjunction(mutant))) return 0;
  // What reaches a private function has mostly been checked by its callers.
  return GUARDS[guard === "value" && isPrivate(symbol) ? "type" : guard];
}

export function isPrivate(symbol: string): boolean {
  return /(?:^|\.)[_#](?!_)/.test(symbol);
}

/** By the operator between the operand that is dropped and the one that is kept. */
function isConjunction({ from, to, part }: Mutant): boolean {
  const [left, right] = from.startsWith(to) && from.endsWith(part) ? [to, part] : [part, to];
  return /&&|\band\b/.test(from.slice(left.length, -right.length));
}

/** How often each plain name is called in a project's own code. Methods are left out, since many share a name. */
export function countCalls(copy: WorkingCopy): Map<string, number> {
  const calls = new Map<string, number>();
  for (const file of copy.files.filter(isMutable)) {
    const text = copy.read(file)?.replace(/^\s*(?:\/\/|#|\*|>>>).*/gm, "") ?? "";
    for (const [name] of text.matchAll(/(?<![\w$.]|\b(?:def|fn|func|function) )[\w$]+(?=\()/g)) {
      calls.set(name, (calls.get(name) ?? 0) + 1);
    }
  }
  return calls;
}
