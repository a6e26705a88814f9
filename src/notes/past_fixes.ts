/** The past fixes to show for a file or a symbol. */
import type { PastFix, PlacedFix } from "../code/fixes/mod.ts";
import type { SourceFile } from "../code/sources.ts";
import { unlessRefused } from "../errors.ts";
import { type Anchor, resolveSymbol } from "../format/anchor.ts";
import type { Project } from "./project.ts";
import { hiddenHistory, loadFixes, usesHistory } from "./regression.ts";

/** Those of a file's `fixes` that were in a symbol, or with null all, latest first. A reverted fix mends nothing. */
export async function fixesIn(fixes: PastFix[], source: SourceFile, symbol: string | null): Promise<PlacedFix[]> {
  if (fixes.length === 0) return [];
  const { guards, isFixOf, placeFixes } = await loadFixes();
  const placed = await placeFixes(fixes.filter(guards), source);
  if (symbol === null) return placed;
  const names = resolveSymbol((await source.outline()).symbols, symbol).map(({ name }) => name);
  return placed.filter((fix) => names.some((name) => isFixOf(fix, name)));
}

/** As `fixesIn`, for a command, which can wait for history to be read. */
export async function fixesAt(project: Project, { file, symbol }: Anchor): Promise<PlacedFix[]> {
  if (!usesHistory(project)) return [];
  const read = async () => {
    const source = project.sources.get(file);
    const history = source && await (await loadFixes()).FixHistory.at(project);
    if (!history) return [];
    const hidden = hiddenHistory(project);
    if (hidden) project.warn(hidden);
    return await fixesIn(await history.of(file), source, symbol);
  };
  return await read().catch(unlessRefused(null)).catch(project.warnOfGit) ?? [];
}
