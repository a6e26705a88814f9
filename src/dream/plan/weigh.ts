/** Ranks files, functions and categories as targets for dreams. Pure. */
import { DREAM_CATEGORIES, type DreamCategory } from "../../format/vocabulary.ts";
import { plural } from "../../text.ts";
import type { Attempt, FileFacts, FunctionFacts } from "./types.ts";

/** A file is saturated with this many settled notes, if that is also one for each of its functions. */
export const SATURATED_NOTES = 8;
/** Past this length, a longer function is no better a target. */
const RICH_LINES = 60;

const SIDE_FILE =
  /(?:^|\/)(?:examples?|samples?|demos?|docs?|bench(?:es|marks?)?|scripts|migrations|locale|third_party)\/|(?:^|\/)(?:setup\.py|[^/]*\.config\.\w+|\.[^/]+)(?:\/|$)/;

const HINTS: Partial<Record<DreamCategory, RegExp>> = {
  "security audit":
    /auth|login|passw|secret|crypt|sign|session|cookie|csrf|cors|permi|escape|saniti|sql|url|path|upload|exec|shell|http/i,
  "optimization": /cache|sort|search|index|query|render|compil|batch|scan|walk|merge|match|diff/i,
  "bug hunting": /pars|date|time|convert|decod|encod|format|split|range|round|valid|retry|lock/i,
};

/** The most promising first. Each file of a folder counts for less than the one before, which spreads the plan. */
export function rankFiles(files: FileFacts[], attempts: Map<string, Attempt[]>): FileFacts[] {
  const scored = files.map((facts) => ({ facts, score: scoreOf(facts, attempts.get(facts.file)?.length ?? 0) }));
  const byScore = () => scored.sort((a, b) => b.score - a.score || (a.facts.file < b.facts.file ? -1 : 1));
  for (const folder of Map.groupBy(byScore(), ({ facts }) => facts.file.replace(/[^/]*$/, "")).values()) {
    folder.forEach((each, place) => each.score -= 0.5 * Math.log2(1 + place));
  }
  return byScore().map(({ facts }) => facts);
}

function scoreOf({ file, bytes, fanIn, churn, notes }: FileFacts, attempts: number): number {
  const doubts = notes.filter(({ doubt }) => doubt).length;
  const substance = Math.min(3, Math.log2(1 + bytes / 1000));
  return 4 / (1 + notes.length) + 2.5 * Math.log2(1 + Math.min(doubts, 7)) + 0.7 * Math.log2(1 + fanIn) +
    0.8 * Math.log2(1 + churn) + 0.7 * substance - 2 * attempts - (SIDE_FILE.test(file) ? 6 : 0);
}

export function isSaturated({ notes }: FileFacts, functions: number): boolean {
  return notes.length >= Math.max(SATURATED_NOTES, functions) && !notes.some(({ doubt }) => doubt);
}

/** Functions with notes in doubt come first; then the untried and unnoted, the longest first. */
export function rankFunctions(functions: FunctionFacts[], { notes }: FileFacts, attempts: Attempt[]): string[] {
  const score = ({ name, lines }: FunctionFacts) => {
    const own = notes.filter(({ symbol }) => symbol === name);
    const tried = attempts.filter(({ target }) => target.symbol === name).length;
    return (own.some(({ doubt }) => doubt) ? 3 : -Math.min(own.length, 3)) - tried +
      Math.min(lines, RICH_LINES) / RICH_LINES - (/(?:^|\.)[_#]/.test(name) ? 0.2 : 0);
  };
  return functions.map((each) => ({ name: each.name, score: score(each) })).sort((a, b) => b.score - a.score)
    .map(({ name }) => name);
}

/** The least used in this plan first; among equals, one that the target's name suggests, then the least used before. */
export function rankCategories(target: string, used: DreamCategory[], past: DreamCategory[]): DreamCategory[] {
  const times = (list: DreamCategory[], category: DreamCategory) => list.filter((each) => each === category).length;
  const fit = (category: DreamCategory) => HINTS[category] ? (HINTS[category].test(target) ? 1 : -1) : 0;
  return DREAM_CATEGORIES.toSorted((a, b) =>
    times(used, a) - times(used, b) || Math.max(0, fit(b)) - Math.max(0, fit(a)) || times(past, a) - times(past, b) ||
    fit(b) - fit(a)
  );
}

/** Why a target was chosen, as a sentence. */
export function explain({ fanIn, churn, notes }: FileFacts, symbol: string | null): string {
  const here = notes.filter((note) => symbol === null || note.symbol === symbol);
  const count = (doubt: string) => here.filter((note) => note.doubt === doubt).length;
  const parts = [
    count("changed") > 0 && `its code has changed under ${plural(count("changed"), "note")}`,
    count("uncertain") > 0 && `it has ${plural(count("uncertain"), "uncertain note")}`,
    notes.length === 0 ? "the file has no notes" : here.length === 0 && "it has no notes",
    fanIn > 0 && `${plural(fanIn, "file")} import${fanIn === 1 ? "s" : ""} the file`,
    churn > 0 && `${plural(churn, "recent commit")} changed the file`,
  ].filter(Boolean);
  const text = parts.join("; ") || `it has only ${plural(here.length, "note")}`;
  return `${text[0].toUpperCase()}${text.slice(1)}.`;
}
