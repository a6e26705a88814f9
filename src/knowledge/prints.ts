import { type Anchor, parseAnchor, printAnchor, resolveSymbol } from "../format/anchor.ts";
import type { Print } from "../format/ledger.ts";
import type { Outline } from "../symbols/types.ts";
import type { Project } from "./project.ts";
import { ALGORITHM, type Source } from "./sources.ts";

/** The fingerprint of a symbol, with all its overloads, or of the whole file. Null where the symbol is not there. */
export function fingerprintIn(outline: Outline, symbol: string | null): string | null {
  if (symbol === null) return outline.fingerprint;
  return resolveSymbol(outline.symbols, symbol).map(({ fingerprint }) => fingerprint).sort().join("+") || null;
}

/** How some places look now, or in a commit: what a note is later held against. */
export async function takePrints(project: Project, places: Anchor[], commit?: string): Promise<Print[]> {
  const { sources, past } = project, unique = new Map(places.map((place) => [printAnchor(place), place]));
  const base = commit ?? await past.head() ?? undefined;
  return await Promise.all([...unique].map(async ([anchor, { file, symbol }]) => {
    const blob = commit && await past.idAt(commit, file);
    const source = commit ? (blob ? await sources.at(file, blob) : null) : sources.get(file);
    if (!source) return { anchor, blob: null };
    const hash = fingerprintIn(await source.outline(), symbol);
    return { anchor, hash, algo: ALGORITHM, blob: await source.blob(), commit: base };
  }));
}

/** Keeps the texts behind prints that were just stored, where git does not have them. */
export async function keepTexts({ sources }: Project, prints: Print[]): Promise<void> {
  const files = new Map(prints.map(({ anchor, blob }) => [parseAnchor(anchor).file, blob]));
  await Promise.all([...files].map(async ([file, blob]) => {
    const source = sources.get(file);
    if (source && await source.blob() === blob) await sources.snapshot(source);
  }));
}

/** The text that a print was taken of, or one with the same code at that place; null where it is lost. */
export async function sourceOfPrint({ sources, past }: Project, print: Print): Promise<Source | null> {
  const { file, symbol } = parseAnchor(print.anchor);
  if (print.blob === null) return null;
  const saved = sources.saved(file);
  const exact = await saved?.blob() === print.blob ? saved : await sources.at(file, print.blob);
  const committed = !exact && print.commit && await past.idAt(print.commit, file);
  const near = committed ? await sources.at(file, committed) : null;
  return exact ?? (near && fingerprintIn(await near.outline(), symbol) === print.hash ? near : null);
}
