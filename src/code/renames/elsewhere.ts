/** What a change to one file may owe to the others: a name whose definition was renamed, or code that moved. */
import { unlessRefused } from "../../errors.ts";
import { SHADOW_FOLDER } from "../../format/paths.ts";
import { commitsTouching, diffCommits, diffWorkingTree } from "../../git/tree.ts";
import { familyOf } from "../../languages.ts";
import { Memo } from "../../memo.ts";
import type { CodeSymbol } from "../../symbols/types.ts";
import { type Codebase, committedVersion } from "../codebase.ts";
import type { SourceFile } from "../sources.ts";
import { renamesIn } from "./in_file.ts";
import { lastPart, type Swaps, wordPattern } from "./words.ts";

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
  const defines = async (source: SourceFile, word: string) =>
    wordPattern(word).test(source.text) && (await source.outline()).symbols.some(({ name }) => lastPart(name) === word);
  for await (const source of sourcesOf(codebase, change, (saved) => wordPattern(to).test(saved.text))) {
    if (!await defines(source, to)) continue;
    for await (const old of versionsOf(codebase, source.file, since)) {
      if (await defines(old, from) && isAmong(await renamesIn(old, source))) return true;
    }
  }
  return false;
}

/** Whether a symbol that has left a file is new in another one, with its name and its code. */
export async function hasMovedOut(codebase: Codebase, change: Change, symbol: CodeSymbol): Promise<boolean> {
  const word = lastPart(symbol.name);
  const holds = async (source: SourceFile) =>
    wordPattern(word).test(source.text) &&
    (await source.outline()).symbols.some((one) => one.name === symbol.name && one.fingerprint === symbol.fingerprint);
  for await (const source of sourcesOf(codebase, change, ({ text }) => text === change.after.text)) {
    if (!await holds(source)) continue;
    const old = await committedVersion(codebase, source.file, change.since);
    if (!old || !await holds(old)) return true;
  }
  return false;
}

/**
 * The files of a change's language that may have changed with it, as they are now. For an editor's buffer, git is asked
 * only about what `isSaved`, and once for each save, so that no keystroke waits for it.
 */
async function* sourcesOf(codebase: Codebase, change: Change, isSaved: (saved: SourceFile) => boolean) {
  const { sources } = codebase;
  const { after, alongside = [], since } = change;
  const seen = new Set<string>();
  const isNew = (file: string) => familyOf(file) === familyOf(after.file) && !seen.has(file) && seen.add(file);
  yield* [after, ...alongside, ...sources.buffers].filter(({ file }) => isNew(file));
  const saved = after.withLiveTree && sources.saved(after.file);
  if (saved !== undefined && !(saved && isSaved(saved))) return;
  for (const file of await changedFiles(codebase, since, await saved?.blob())) {
    const source = isNew(file) && await Promise.try(() => sources.get(file)).catch(unlessRefused(null));
    if (source) yield source;
  }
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
