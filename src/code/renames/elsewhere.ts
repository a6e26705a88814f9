/** What a change to one file may owe to the others: a name whose definition was renamed, or code that moved. */
import { unlessRefused } from "../../errors.ts";
import { SHADOW_FOLDER } from "../../format/paths.ts";
import { commitsTouching, diffCommits, diffWorkingTree } from "../../git/tree.ts";
import { familyOf } from "../../languages.ts";
import { Memo } from "../../memo.ts";
import type { CodeSymbol } from "../../symbols/types.ts";
import { type Codebase, committedVersion } from "../codebase.ts";
import type { SourceFile } from "../sources.ts";
import { renamesIn, textOf } from "./in_file.ts";
import { lastPart, type Swaps, wordPattern, wordsOf } from "./words.ts";

export interface Change {
  before: SourceFile;
  after: SourceFile;
  /** The commit that it starts from; by default HEAD. */
  since?: string;
  /** Other files as the same change leaves them, where they are not written yet. */
  alongside?: SourceFile[];
}

/** How many of a file's commits are searched for a name that it has lost. */
const MOST_COMMITS = 30;

/** A file is parsed in search of a symbol only if it has this share of the symbol's words. */
const KEPT = 0.6;

const listings = new Memo<Promise<string[]>>(200);
const underway = new Map<string, Promise<string[]>>();

/** Whether each swap of words follows a definition that has lost the one name and gained the other. */
export async function areRenames(codebase: Codebase, change: Change, swaps: Iterable<[string, string]>) {
  for (const [from, to] of swaps) if (!await isRename(codebase, change, from, to)) return false;
  return true;
}

async function isRename(codebase: Codebase, change: Change, from: string, to: string): Promise<boolean> {
  const { before, after, since } = change;
  const isAmong = (renames: Swaps) =>
    renames.entries().some(([was, is]) => lastPart(was) === from && lastPart(is) === to);
  // Asked to rename an imported name, a language server may give it an alias.
  const alias = `${from} as ${to}`;
  if (after.text.includes(alias) && wordPattern(alias).test(after.text) && !before.text.includes(alias)) return true;
  if (isAmong(await renamesIn(before, after))) return true;
  const isSaved = (saved: SourceFile) => wordPattern(to).test(saved.text);
  const homes: SourceFile[] = [];
  for await (const source of sourcesOf(codebase, change, isSaved)) {
    if (!await defines(source, to)) continue;
    for await (const old of versionsOf(codebase, source.file, since)) {
      if (await defines(old, from) && isAmong(await renamesIn(old, source))) return true;
    }
    if (!await defines(await committedVersion(codebase, source.file, since), to)) homes.push(source);
  }
  if (homes.length === 0) return false;
  // It may have changed its file as well as its name.
  for await (const file of filesOf(codebase, change, isSaved)) {
    if (!mayUse(before, file) || await defines(await current(codebase, change, file), from)) continue;
    for await (const old of versionsOf(codebase, file, since)) {
      if (!await defines(old, from)) continue;
      for (const home of homes) if (isAmong(await renamesIn(old, home))) return true;
      break;
    }
  }
  return false;
}

async function defines(source: SourceFile | null, word: string): Promise<boolean> {
  return source !== null && wordPattern(word).test(source.text) &&
    (await source.outline()).symbols.some(({ name }) => lastPart(name) === word);
}

/** Whether a file is beside another, or is named in it. Old versions are read only of those. */
function mayUse({ file, text }: SourceFile, other: string): boolean {
  const folderOf = (path: string) => path.slice(0, path.lastIndexOf("/") + 1);
  return folderOf(file) === folderOf(other) || text.includes(other.slice(folderOf(other).length).split(".")[0]);
}

/** The symbols of other files that one which has left its file may have become: they are new there, and of its kind. */
export async function* arrivals(codebase: Codebase, change: Change, symbol: CodeSymbol) {
  const words = [...wordsOf(textOf(change.before, symbol))];
  const mayHold = ({ text }: SourceFile) => words.filter((word) => text.includes(word)).length >= KEPT * words.length;
  for await (const source of sourcesOf(codebase, change, ({ text }) => text === change.after.text)) {
    if (source === change.after || !mayHold(source)) continue;
    const old = await (await committedVersion(codebase, source.file, change.since))?.outline();
    const known = new Set(old?.symbols.map(({ name }) => name));
    for (const { name, kind } of (await source.outline()).symbols) {
      if (kind === symbol.kind && !known.has(name)) yield { source, name };
    }
  }
}

/**
 * The files of a change's language that may have changed with it. For an editor's buffer, git is asked
 * only about what `isSaved`, and once for each save, so that no keystroke waits for it.
 */
async function* filesOf(codebase: Codebase, change: Change, isSaved: (saved: SourceFile) => boolean) {
  const { sources } = codebase;
  const { after, alongside = [], since } = change;
  const seen = new Set<string>();
  const isNew = (file: string) => familyOf(file) === familyOf(after.file) && !seen.has(file) && seen.add(file);
  yield* [after, ...alongside, ...sources.buffers].map(({ file }) => file).filter(isNew);
  const saved = after.withLiveTree && sources.saved(after.file);
  if (saved !== undefined && !(saved && isSaved(saved))) return;
  yield* (await changedFiles(codebase, since, await saved?.blob())).filter(isNew);
}

async function* sourcesOf(codebase: Codebase, change: Change, isSaved: (saved: SourceFile) => boolean) {
  for await (const file of filesOf(codebase, change, isSaved)) {
    const source = await current(codebase, change, file);
    if (source) yield source;
  }
}

/** A file as the change leaves it. */
async function current({ sources }: Codebase, { after, alongside = [] }: Change, file: string) {
  return [after, ...alongside].find((source) => source.file === file) ??
    await Promise.try(() => sources.get(file)).catch(unlessRefused(null));
}

/** The files that differ from a commit. With a `stamp` the answer is kept for as long as that stays the same. */
async function changedFiles({ shadow: { root }, past }: Codebase, since?: string, stamp?: string): Promise<string[]> {
  const head = await past.head();
  if (!head) return [];
  const list = async () => {
    const diffs = await Promise.all([diffWorkingTree(root, head), diffCommits(root, since ?? head, head)]);
    return diffs.flatMap((diff) => [...diff?.keys() ?? []]).filter((file) => !file.startsWith(`${SHADOW_FOLDER}/`));
  };
  const key = `${root} ${head} ${since ?? head}`;
  const ask = () => underway.get(key) ?? underway.set(key, list().finally(() => underway.delete(key))).get(key)!;
  return await (stamp ? listings.get(`${key} ${stamp}`, "", ask) : ask());
}

/** A file as it was committed, from HEAD back to a commit. */
async function* versionsOf(codebase: Codebase, file: string, since?: string) {
  const { shadow: { root }, past } = codebase;
  const head = await past.head();
  if (!head) return;
  const earlier = async () =>
    await diffCommits(root, since!, head)
      ? [...await commitsTouching(root, file, { head, since: since!, limit: MOST_COMMITS }), since!]
      : [];
  const commits = since && since !== head ? await listings.get(`${root} ${since} ${file}`, head, earlier) : [];
  for (const commit of [head, ...commits]) {
    const source = await committedVersion(codebase, file, commit);
    if (source) yield source;
  }
}
