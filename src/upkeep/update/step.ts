/** One change to the code, from one state of the tree to another, and where it took each file and symbol. */
import { type Anchor, resolveSymbol } from "../../format/anchor.ts";
import { familyOf } from "../../languages.ts";
import type { SourceFile } from "../../code/sources.ts";
import { FileMatcher } from "./match_files.ts";
import { SymbolMatcher } from "./match_symbols.ts";
import type { FilePair } from "./scene.ts";

/** A place that some code may have gone to. */
export interface Destination {
  anchor: Anchor;
  /** How alike the code is, from 0 to 1. */
  likeness: number;
  /** There is no real doubt. */
  sure: boolean;
}

/** How to read a changed file's versions; null for one that does not exist. They are read only if need be. */
export interface FileVersions {
  before: (() => Promise<SourceFile | null>) | null;
  after: (() => Promise<SourceFile | null>) | null;
}

export class Step {
  #pairs = new Map<string, Promise<FilePair>>();
  #files = new Map<string, Promise<FileMatcher>>();
  #symbols = new Map<string, Promise<SymbolMatcher>>();

  constructor(private edits: Map<string, FileVersions>) {}

  /** Whether a place was there before the step, in a file that it changed. */
  async had({ file, symbol }: Anchor): Promise<boolean> {
    const before = this.edits.has(file) && (await this.#pair(file)).before;
    return Boolean(before && (symbol === null || resolveSymbol((await before.outline()).symbols, symbol).length > 0));
  }

  /** Where a place is after the step, best first. Only the first can be sure. */
  async homesOf(place: Anchor): Promise<Destination[]> {
    if (!await this.had(place)) return [];
    const { before, after } = await this.#pair(place.file);
    const files = after
      ? [{ file: place.file, likeness: 1, sure: true }]
      : (await this.#fileMatcher(familyOf(place.file))).matchesOf(before!);
    if (place.symbol === null) return files.map(({ file, ...rest }) => ({ anchor: { file, symbol: null }, ...rest }));

    const { name } = resolveSymbol((await before!.outline()).symbols, place.symbol)[0];
    const successor = files[0]?.sure ? (await this.#pair(files[0].file)).after : null;
    if (successor && (await successor.outline()).symbols.some((symbol) => symbol.name === name)) {
      return [{ anchor: { file: successor.file, symbol: name }, likeness: files[0].likeness, sure: true }];
    }
    const matches = (await this.#symbolMatcher(familyOf(place.file))).matchesOf(place.file, name);
    return matches.map(({ piece, ...rest }) => ({ anchor: { file: piece.file, symbol: piece.name }, ...rest }));
  }

  #pair(file: string): Promise<FilePair> {
    return once(this.#pairs, file, async () => {
      const edit = this.edits.get(file)!;
      const [before, after] = await Promise.all([edit.before?.(), edit.after?.()]);
      return { before: before ?? null, after: after ?? null };
    });
  }

  #pairsIn(family: string, isWanted: (edit: FileVersions) => boolean): Promise<FilePair[]> {
    const files = [...this.edits].filter(([file, edit]) => familyOf(file) === family && isWanted(edit));
    return Promise.all(files.map(([file]) => this.#pair(file)));
  }

  #fileMatcher(family: string): Promise<FileMatcher> {
    return once(this.#files, family, async () => {
      const pairs = await this.#pairsIn(family, ({ before, after }) => !before || !after);
      return new FileMatcher(pairs.flatMap(({ before }) => before ?? []), pairs.flatMap(({ after }) => after ?? []));
    });
  }

  #symbolMatcher(family: string): Promise<SymbolMatcher> {
    return once(this.#symbols, family, async () => {
      const files = await this.#fileMatcher(family);
      const pairs = new Set(await this.#pairsIn(family, () => true));
      for (const pair of [...pairs].filter(({ before, after }) => before && !after)) {
        const [match] = files.matchesOf(pair.before!);
        const renamed = match?.sure && await this.#pair(match.file);
        if (renamed && pairs.delete(renamed)) pairs.add({ before: pair.before, after: renamed.after }).delete(pair);
      }
      return await SymbolMatcher.of([...pairs].filter(({ before, after }) => before?.text !== after?.text));
    });
  }
}

export function once<T>(made: Map<string, T>, key: string, make: () => T): T {
  return made.get(key) ?? made.set(key, make()).get(key)!;
}
