/** Ranks files, functions and categories as targets for dreams. Pure. */
import { DREAM_CATEGORIES, type DreamCategory } from "../../format/vocabulary.ts";
import { plural } from "../../text.ts";
import type { Attempt, FileFacts, FunctionFacts } from "./types.ts";

/** A file is saturated with this many settled notes, if that is also one for each of its functions. */
export const SATURATED_NOTES = 8;

const SIDE_FILE =
  /(?:^|\/)(?:examples?|samples?|demos?|docs?|bench(?:es|marks?)?|scripts|migrations|locale|third_party)\/|(?:^|\/)(?:setup\.py|[^/]*\.config\.\w+|\.[^/]+)(?:\/|$)/;

const HINTS: Partial<Record<DreamCategory, RegExp>> = {
  "security audit":
    /auth|login|passw|secret|crypt|sign|session|cookie|csrf|cors|permi|escape|saniti|sql|url|path|upload|exec|shell|http/i,
  "optimization": /cache|sort|search|index|query|render|compil|batch|scan|walk|merge|match|diff/i,
  "bug hunting": /pars|date|time|convert|decod|encod|format|split|range|round|valid|retry|lock/i,
};

/**
 * Those with the fewest visits first, whatever came of a visit, and among them the most promising. Each file of a folder
 * counts for less than the one before, which spreads the plan. `functions` has those of the files that were parsed.
 */
export function rankFiles(
  files: FileFacts[],
  attempts: Map<string, Attempt[]>,
  functions?: Map<string, FunctionFacts[]>,
): FileFacts[] {
  const scored = files.map((facts) => {
    const here = attempts.get(facts.file) ?? [];
    const visits = here.filter(({ swept }) => !swept).length + Number(isSideFile(facts.file));
    return { facts, visits, score: scoreOf(facts, functions?.get(facts.file)) - (here.length > 0 ? 2 : 0) };
  });
  const byScore = () =>
    scored.sort((a, b) => a.visits - b.visits || b.score - a.score || (a.facts.file < b.facts.file ? -1 : 1));
  for (const folder of Map.groupBy(byScore(), ({ facts }) => folderOf(facts.file)).values()) {
    folder.forEach((each, place) => each.score -= 0.1 * Math.log2(1 + place));
  }
  return byScore().map(({ facts }) => facts);
}

export function folderOf(file: string): string {
  return file.replace(/[^/]*$/, "");
}

/** A file is as good as its best function. Until it is parsed, its fixes and its size stand in for that, and for less. */
function scoreOf(facts: FileFacts, functions?: FunctionFacts[]): number {
  const { file, bytes, fanIn, churn, fixes, notes } = facts;
  const doubts = notes.filter(({ doubt }) => doubt).length;
  const best = functions
    ? functions.reduce((most, each) => Math.max(most, promiseOf(each, facts)), 0)
    : 0.25 * Math.log2(1 + fixes.length) + 0.2 * Math.log2(1 + bytes / 1000);
  return 5 * best + 4 / (1 + notes.length) + 2.5 * Math.log2(1 + Math.min(doubts, 7)) + 0.15 * Math.log2(1 + fanIn) +
    0.2 * Math.log2(1 + churn) - (isSideFile(file) ? 15 : 0);
}

export function isSideFile(file: string): boolean {
  return SIDE_FILE.test(file);
}

/** How likely a function is to need a fix, in log odds. The weights were fitted on the tuning histories of `bench/plan.ts`. */
export function promiseOf({ name, lines, branches }: FunctionFacts, { fixes }: FileFacts): number {
  const own = fixes.filter(({ symbols }) => symbols.includes(name)).length;
  return 0.45 * Math.log2(1 + own) + 0.2 * Math.log2(1 + branches) + 0.22 * Math.log2(lines);
}

export function isSaturated({ notes }: FileFacts, functions: number): boolean {
  return notes.length >= Math.max(SATURATED_NOTES, functions) && !notes.some(({ doubt }) => doubt);
}

/** Functions with notes in doubt come first; then the untried and unnoted, by their past fixes and their branching. */
export function rankFunctions(functions: FunctionFacts[], facts: FileFacts, attempts: Attempt[]): string[] {
  const score = (each: FunctionFacts) => {
    const own = facts.notes.filter(({ symbol }) => symbol === each.name);
    const tried = attempts.filter(({ target }) => target.symbol === each.name).length;
    return (own.some(({ doubt }) => doubt) ? 6 : -0.5 * Math.min(own.length, 3)) - 3 * tried + promiseOf(each, facts);
  };
  return functions.map((each) => ({ name: each.name, score: score(each) })).sort((a, b) => b.score - a.score)
    .map(({ name }) => name);
}

/** The least used in this plan first; among equals, one that past fixes or the target's name suggest, then the least used before. */
export function rankCategories(
  target: string,
  used: DreamCategory[],
  past: DreamCategory[],
  wasFixed = false,
): DreamCategory[] {
  const times = (list: DreamCategory[], category: DreamCategory) => list.filter((each) => each === category).length;
  const fit = (category: DreamCategory) =>
    wasFixed && category === "bug hunting" ? 2 : HINTS[category] ? (HINTS[category].test(target) ? 1 : -1) : 0;
  return DREAM_CATEGORIES.toSorted((a, b) =>
    times(used, a) - times(used, b) || Math.max(0, fit(b)) - Math.max(0, fit(a)) || times(past, a) - times(past, b) ||
    fit(b) - fit(a)
  );
}

/** Why a target was chosen, as a sentence. */
export function explain({ fanIn, churn, fixes, notes }: FileFacts, symbol: string | null): string {
  const here = notes.filter((note) => symbol === null || note.symbol === symbol);
  const count = (doubt: string) => here.filter((note) => note.doubt === doubt).length;
  const own = fixes.filter(({ symbols }) => symbol !== null && symbols.includes(symbol));
  const times = (count: number) => count === 1 ? "once" : `${count} times`;
  const parts = [
    own.length > 0
      ? `it was fixed ${times(own.length)}`
      : fixes.length > 0 && `the file was fixed ${times(fixes.length)}`,
    count("changed") > 0 && `its code has changed under ${plural(count("changed"), "note")}`,
    count("uncertain") > 0 && `it has ${plural(count("uncertain"), "uncertain note")}`,
    notes.length === 0 ? "the file has no notes" : here.length === 0 && "it has no notes",
    fanIn > 0 && `${plural(fanIn, "file")} import${fanIn === 1 ? "s" : ""} the file`,
    churn > 0 && `${plural(churn, "recent commit")} changed the file`,
  ].filter(Boolean);
  const text = parts.join("; ") || `it has only ${plural(here.length, "note")}`;
  return `${text[0].toUpperCase()}${text.slice(1)}.`;
}
