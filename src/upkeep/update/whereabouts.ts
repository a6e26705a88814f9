/** Decides, for the places that notes name in changed files, which have moved and which are gone. */
import { lastPart, wordPattern } from "../../code/renames/words.ts";
import { unlessRefused } from "../../errors.ts";
import { type Anchor, parseAnchor, printAnchor, resolveSymbol } from "../../format/anchor.ts";
import type { Fingerprint } from "../../format/ledger.ts";
import { shadowPathOf } from "../../format/paths.ts";
import { parseShadowFile } from "../../format/shadow_file.ts";
import type { Note } from "../../notes/freshness/assess.ts";
import type { Project } from "../../notes/project.ts";
import type { SourceFile } from "../../code/sources.ts";
import { placesOf } from "../../notes/stored.ts";
import { readOr } from "./derived.ts";
import type { Follower } from "./follow.ts";
import { destination } from "./moves.ts";
import type { Relocation } from "./relocate.ts";
import { type Destination, once } from "./step.ts";

export interface Whereabouts extends Relocation {
  /** Places that are gone, by their anchors after the moves, each with the homes that are in doubt. */
  lost: Map<string, Destination[]>;
  /** Those of them that an earlier update has marked. */
  marked: Set<string>;
}

/** A file as it is now: null where it is gone, and undefined where it cannot be read. */
export function current({ sources }: Project, file: string): Promise<SourceFile | null | undefined> {
  return Promise.try(() => sources.get(file)).catch(unlessRefused(undefined));
}

/** What a note last saw at one of its places. Its heading may give only the end of the name that the ledger has. */
export function printFor({ baseline }: Note, place: Anchor): Fingerprint | undefined {
  const fingerprints = (baseline?.fingerprints ?? []).map((fingerprint) => ({
    fingerprint,
    ...parseAnchor(fingerprint.now ?? fingerprint.anchor),
  }))
    .filter(({ file }) => file === place.file);
  return (fingerprints.find(({ symbol }) => symbol === place.symbol) ??
    fingerprints.find(({ symbol }) => place.symbol !== null && symbol?.endsWith(`.${place.symbol}`)))?.fingerprint;
}

export async function findWhereabouts(
  project: Project,
  follower: Follower,
  notes: Note[],
  files: Set<string>,
  { all = false } = {},
): Promise<Whereabouts> {
  const found: Whereabouts = {
    files: new Map(),
    symbols: new Map(),
    outlines: new Map(),
    lost: new Map(),
    marked: new Set(),
  };
  const missing = await missingPlaces(project, notes, files);
  await project.past.prefetchHistory([...new Set(missing.map(({ place }) => place.file))]);
  const marks = new Map<string, Set<string | null>>();
  for (const { place, fingerprint, isMentioned } of missing) {
    // What an earlier update gave up on is searched for in the history again only on request.
    const isMarked = once(marks, place.file, () => markedIn(project, place.file)).has(place.symbol);
    const { homes, existed } = await follower.trace(place, fingerprint, { deep: all || !isMarked });
    const [best] = homes;
    if (best?.sure) {
      if (place.symbol === null) found.files.set(place.file, best.anchor.file);
      else found.symbols.set(printAnchor(place), best.anchor);
      found.outlines.set(best.anchor.file, (await (await follower.latest(best.anchor.file))!.outline()).symbols);
      continue;
    }
    const to = destination(found, place);
    const symbols = found.outlines.get(to.file) ?? [];
    // It goes along with its renamed file, unless its name would mean a neighbour there.
    const wouldStray = existed && to.symbol !== null && resolveSymbol(symbols, to.symbol).length > 0;
    if (to.file !== place.file && wouldStray) found.symbols.set(printAnchor(place), place);
    // Other tools make headings of locals. Such a name was never a symbol, and has not been removed.
    if (existed || !isMentioned) found.lost.set(printAnchor(destination(found, place)), homes);
    if (isMarked) found.marked.add(printAnchor(destination(found, place)));
  }
  return found;
}

interface Missing {
  place: Anchor;
  fingerprint: Fingerprint | undefined;
  /** Its name is still somewhere in the file's text. */
  isMentioned: boolean;
}

/** Files come before their symbols. */
async function missingPlaces(project: Project, notes: Note[], files: Set<string>): Promise<Missing[]> {
  const missing = new Map<string, Missing>();
  const add = (place: Anchor, fingerprint: Fingerprint | undefined, isMentioned = false) =>
    missing.set(printAnchor(place), {
      place,
      fingerprint: missing.get(printAnchor(place))?.fingerprint ?? fingerprint,
      isMentioned,
    });
  for (const note of notes) {
    const watched = (note.baseline?.fingerprints ?? []).map(({ anchor, now }) => parseAnchor(now ?? anchor));
    for (const place of [...placesOf(note), ...watched].filter(({ file }) => files.has(file))) {
      const source = await current(project, place.file);
      const fingerprint = printFor(note, place);
      if (source === null) add({ file: place.file, symbol: null }, fingerprint), add(place, fingerprint);
      if (!source || place.symbol === null) continue;
      const { symbols, broken, plain } = await source.outline();
      if (plain) continue;
      if (resolveSymbol(symbols, place.symbol).length > 0 && !(note.orphaned && place === note.anchor)) continue;
      const isMentioned = mentions(source, place.symbol);
      // A syntax error can hide a symbol that is still there.
      if (!(broken && isMentioned)) add(place, fingerprint, isMentioned);
    }
  }
  return [...missing.values()];
}

export function mentions({ text }: SourceFile, symbol: string): boolean {
  return wordPattern(lastPart(symbol)).test(text);
}

function markedIn({ shadow }: Project, file: string): Set<string | null> {
  const { sections } = parseShadowFile(readOr(shadow, shadowPathOf(file), null) ?? "");
  const isOrphaned = sections[0].marker !== null;
  return new Set(sections.filter(({ marker }) => isOrphaned || marker !== null).map(({ symbol }) => symbol));
}
