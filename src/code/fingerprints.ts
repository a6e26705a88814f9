import { type Anchor, parseAnchor, printAnchor, resolveSymbol } from "../format/anchor.ts";
import type { Fingerprint } from "../format/ledger.ts";
import { packageOf } from "../format/packages.ts";
import { lazy } from "../lazy.ts";
import type { Outline } from "../symbols/types.ts";
import type { Codebase } from "./codebase.ts";
import { valuesReadBy } from "./names.ts";
import { ALGORITHM, type SourceFile } from "./sources.ts";

/** The fingerprint of a symbol, with all its overloads, or of the whole file. Null where the symbol is not there. */
export function fingerprintIn(outline: Outline, symbol: string | null): string | null {
  if (symbol === null) return outline.fingerprint;
  const found = resolveSymbol(outline.symbols, symbol);
  if (found.length === 1) return found[0].fingerprint || null;
  return found.map(({ fingerprint }) => fingerprint).sort().join("+") || null;
}

/** The version of `pkg:NAME` that the project has now; null where nothing tells. */
export async function versionAt({ shadow }: Codebase, file: string): Promise<string | null> {
  const { versionOf } = await lazy<typeof import("./packages/mod.ts")>("./packages/mod.ts", import.meta);
  return versionOf(shadow, packageOf(file)!);
}

/** How some places look now, or in a commit: what a note is later held against. */
export async function takeFingerprints(codebase: Codebase, places: Anchor[], commit?: string): Promise<Fingerprint[]> {
  const { sources, past } = codebase;
  const unique = new Map(places.map((place) => [printAnchor(place), place]));
  const base = commit ?? await past.head() ?? undefined;
  return await Promise.all([...unique].map(async ([anchor, { file, symbol }]) => {
    if (packageOf(file) !== null) return { anchor, blob: null, version: await versionAt(codebase, file) ?? undefined };
    const blob = commit && await past.idAt(commit, file);
    const source = commit ? (blob ? await sources.at(file, blob) : null) : sources.get(file);
    if (!source) return { anchor, blob: null };
    const hash = fingerprintIn(await source.outline(), symbol);
    const reads = symbol === null ? undefined : await valuesReadBy(codebase, source, symbol);
    return { anchor, hash, reads, algo: ALGORITHM, blob: await source.blob(), commit: base };
  }));
}

/** Keeps the texts behind fingerprints that were just stored, where git does not have them. */
export async function keepTexts({ sources }: Codebase, fingerprints: Fingerprint[]): Promise<void> {
  const files = new Map(fingerprints.map(({ anchor, blob }) => [parseAnchor(anchor).file, blob]));
  await Promise.all([...files].map(async ([file, blob]) => {
    const source = sources.get(file);
    if (source && await source.blob() === blob) await sources.snapshot(source);
  }));
}

/** The text that a fingerprint was taken of, or one with the same code at that place; null where it is lost. */
export async function sourceOfFingerprint(
  { sources, past }: Codebase,
  fingerprint: Fingerprint,
): Promise<SourceFile | null> {
  const { file, symbol } = parseAnchor(fingerprint.anchor);
  if (fingerprint.blob === null) return null;
  const saved = sources.saved(file);
  const exact = await saved?.blob() === fingerprint.blob ? saved : await sources.at(file, fingerprint.blob);
  const committed = !exact && fingerprint.commit && await past.idAt(fingerprint.commit, file);
  const near = committed ? await sources.at(file, committed) : null;
  return exact ?? (near && fingerprintIn(await near.outline(), symbol) === fingerprint.hash ? near : null);
}
