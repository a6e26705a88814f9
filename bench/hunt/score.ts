import { z } from "zod";
import { parseAnchor, printAnchor, resolveSymbol } from "../../src/format/anchor.ts";
import type { Bug } from "./bugs.ts";

export const answerSchema = z.object({
  findings: z.array(z.object({
    anchor: z.string().min(1).describe("path::Symbol, with the path from the repository's root"),
    text: z.string().min(1).describe("What goes wrong, and when"),
  })).describe("The likeliest first"),
});

export type Finding = z.output<typeof answerSchema>["findings"][number];

export interface Score {
  /** The findings that count: the first few places. */
  findings: Finding[];
  /** How many bugs are in a file that was named. */
  byFile: number;
  /** How many are in a function that was named. Its class is not enough. */
  byFunction: number;
}

/** With no cap, naming every function would find every bug. */
export function mostFindings(bugs: Bug[]): number {
  return 2 * bugs.length;
}

export function score(bugs: Bug[], given: Finding[]): Score {
  const distinct = Map.groupBy(given, ({ anchor }) => printAnchor(parseAnchor(anchor)));
  const findings = [...distinct.values()].map(([first]) => first).slice(0, mostFindings(bugs));
  const inFileOf = (bug: Bug) =>
    findings.map(({ anchor }) => parseAnchor(anchor)).filter(({ file }) => file === bug.file);
  const isNamed = (bug: Bug) => {
    const symbols = bug.symbols.map((name) => ({ name }));
    return inFileOf(bug).some(({ symbol }) => symbol && resolveSymbol(symbols, symbol)[0]?.name === bug.symbol);
  };
  return {
    findings,
    byFile: bugs.filter((bug) => inFileOf(bug).length > 0).length,
    byFunction: bugs.filter(isNamed).length,
  };
}
