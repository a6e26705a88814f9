/** Which symbols of a file, as it is, its past fixes were in. */
import { unlessRefused } from "../../errors.ts";
import type { LineRange } from "../../git/changed_lines.ts";
import type { CodeSymbol } from "../../symbols/types.ts";
import type { SourceFile } from "../sources.ts";
import type { FixHistory } from "./history.ts";
import type { PastFix } from "./stored.ts";
import { spanOf, tokensIn } from "./undone.ts";

export interface PlacedFix extends PastFix {
  /** The innermost symbol of each hunk, where that is still there. */
  symbols: string[];
  /** Some of its code is still there, and no commit has reverted it. */
  stands: boolean;
  /** Where the code that it added is now. */
  lines: LineRange[];
}

export async function placeFixes(fixes: PastFix[], source: SourceFile): Promise<PlacedFix[]> {
  if (fixes.length === 0) return [];
  const [tokens, { symbols }] = await Promise.all([tokensIn(source), source.outline()]);
  return fixes.map((fix) => {
    const spans = fix.hunks.map((hunk) => spanOf(hunk, tokens));
    const names = fix.hunks.map(({ headings, added }, index) => {
      const span = spans[index];
      // Code that was deleted from the end of a symbol lay before the next token.
      const token = span && (tokens[added.length > 0 ? span[0] : span[0] - 1] ?? tokens[0]);
      if (!token) return namedBy(headings, symbols)?.name;
      return symbols.findLast(({ range }) => range.start.line <= token.row && token.row <= range.end.line)?.name;
    });
    return {
      ...fix,
      symbols: [...new Set(names)].filter((name) => name !== undefined),
      stands: !fix.revertedBy && spans.some((span) => span !== null),
      lines: spans.flatMap((span): LineRange[] =>
        span && span[1] > span[0] ? [[tokens[span[0]].row + 1, tokens[span[1] - 1].row + 1]] : []
      ),
    };
  });
}

/** The symbol with the longest name whose parts all come in the headings, in order. */
function namedBy(headings: string[], symbols: CodeSymbol[]): CodeSymbol | undefined {
  const isNamed = ({ name }: CodeSymbol) => {
    let at = 0;
    return name.split(".").every((part) => (at = headings.indexOf(part, at) + 1) > 0);
  };
  return symbols.filter(isNamed).sort((a, b) => b.name.split(".").length - a.name.split(".").length)[0];
}

/** Whether a fix was in a symbol, or in one of its members. */
export function isFixOf({ symbols }: PlacedFix, symbol: string): boolean {
  return symbols.some((name) => name === symbol || name.startsWith(`${symbol}.`));
}

/** Every file's fixes and reverts, placed. `read` gives a file as of the history's commit, or null. */
export async function placeAll(
  history: FixHistory,
  read: (file: string) => SourceFile | null | Promise<SourceFile | null>,
): Promise<Map<string, PlacedFix[]>> {
  const sourceOf = async (file: string) => await read(file);
  const files = history.files();
  const sources = await Promise.all(files.map((file) => sourceOf(file).catch(unlessRefused(null))));
  const fixes = await history.ofAll(files.filter((_, index) => sources[index]));
  const placed = new Map<string, PlacedFix[]>();
  for (const [index, file] of files.entries()) {
    if (fixes.get(file)?.length) placed.set(file, await placeFixes(fixes.get(file)!, sources[index]!));
  }
  return placed;
}

/** How many fixes each symbol of a file has had, whether or not they stand. */
export function countBySymbol(fixes: PlacedFix[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const name of fixes.filter(({ kind }) => kind === "fix").flatMap(({ symbols }) => symbols)) {
    counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  return counts;
}
