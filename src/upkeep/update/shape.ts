/** Gives one file's shadow the shape of its code: headings, marks and header. */
import { printAnchor, resolveSymbol } from "../../format/anchor.ts";
import { linesOf } from "../../format/lines.ts";
import { shadowPathOf } from "../../format/paths.ts";
import { newShadowFile } from "../../format/shadow_edit.ts";
import { parseShadowFile } from "../../format/shadow_file.ts";
import {
  addHeadings,
  bodyOf,
  isScaffolding,
  markFile,
  markSections,
  removeSections,
  withFacts,
} from "../../format/shadow_upkeep.ts";
import type { Transaction } from "../../store/transaction.ts";
import type { Heading } from "../../format/shadow_edit.ts";
import type { Project } from "../../notes/project.ts";
import type { SourceFile } from "../../code/sources.ts";
import type { UpkeepChange } from "./changes.ts";
import { current, mentions, type Whereabouts } from "./whereabouts.ts";

export interface Shaping extends Pick<Whereabouts, "lost"> {
  sparse: boolean;
  /** Whether a file should have a shadow even with no note in it. */
  isWanted(file: string): boolean;
  dates: Map<string, string>;
  /** Whether the header's facts are rewritten. */
  keepsFacts: boolean;
}

/** The shadow that a file starts with in a full shadow. */
function scaffold(file: string, text: string, symbols: Heading[], modified = "unknown"): string {
  const named = symbols.filter(({ name }) => !/[`\p{Cc}]/u.test(name));
  return newShadowFile(file, named, { lines: linesOf(text).length, modified });
}

/** Gives a file a shadow, or its shadow the headings that it lacks. Null where nothing was missing. */
export function addMissing(
  tx: Transaction,
  file: string,
  text: string,
  symbols: Heading[],
  modified?: string,
): UpkeepChange | null {
  const path = shadowPathOf(file);
  const old = tx.read(path);
  const next = old ? addHeadings(old, symbols) : scaffold(file, text, symbols, modified);
  tx.write(path, next);
  return next === old ? null : { type: old ? "refreshed" : "added", file };
}

export async function reshape(tx: Transaction, project: Project, file: string, how: Shaping): Promise<UpkeepChange[]> {
  const path = shadowPathOf(file);
  const old = tx.read(path);
  if (old === null && !how.isWanted(file)) return [];
  const source = await current(project, file);
  if (source === undefined) return [];
  if (old === null) {
    if (!source) return [];
    tx.write(path, scaffold(file, source.text, (await source.outline()).symbols, how.dates.get(file)));
    return [{ type: "added", file }];
  }
  if ((!source || !how.isWanted(file)) && isScaffolding(old)) {
    tx.remove(path);
    return project.shadow.info(path) ? [{ type: "removed", file }] : [];
  }
  const text = source ? await inShape(old, source, how) : markFile(old, true);
  tx.write(path, text);
  if (text === old) return [];
  const headingsIn = (text: string) => new Set(parseShadowFile(text).sections.flatMap(({ symbol }) => symbol ?? []));
  const before = headingsIn(old);
  const after = headingsIn(text);
  const changes = [
    ...[...after.difference(before)].map((symbol): UpkeepChange => ({ type: "added", file, symbol })),
    ...[...before.difference(after)].map((symbol): UpkeepChange => ({ type: "removed", file, symbol })),
  ];
  return changes.length > 0 ? changes : [{ type: "refreshed", file }];
}

async function inShape(
  text: string,
  source: SourceFile,
  { lost, sparse, dates, keepsFacts }: Shaping,
): Promise<string> {
  const { file } = source;
  const { symbols, broken } = await source.outline();
  const names = new Set(symbols.map(({ name }) => name));
  const isLost = (symbol: string) => lost.has(printAnchor({ file, symbol }));
  const isGone = (symbol: string) => !names.has(symbol) && !(broken && mentions(source, symbol));
  text = removeSections(
    markFile(text, false),
    (section, parsed) => section.symbol !== null && isGone(section.symbol) && bodyOf(parsed, section).length === 0,
  );
  text = markSections(text, (symbol) => isLost(symbol) || (resolveSymbol(symbols, symbol).length > 0 ? false : null));
  if (!sparse) text = addHeadings(text, symbols, isLost);
  return keepsFacts ? withFacts(text, linesOf(source.text).length, dates.get(file)) : text;
}
