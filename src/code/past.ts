import { headOf, isPartialClone } from "../git/folders.ts";
import { type Commit, commitAt } from "../git/log.ts";
import { absentVersions, objectAt, objectIds, readBlobs, readLocalBlobs } from "../git/objects.ts";
import { absentObjects, fetchObjects } from "../git/partial.ts";
import type { Diff } from "../git/tree.ts";
import { isObjectId } from "../git/run.ts";
import { isSafePath } from "../format/paths.ts";
import { batched, Memo } from "../memo.ts";
import type { Shadow } from "../store/shadow.ts";

/** Questions to git's history. Those that are asked together cost one process. Each may throw a `GitError`. */
export class Past {
  #idOf = batched((names) => objectIds(this.shadow.root, names));
  #read = batched((ids) => readBlobs(this.shadow.root, ids));
  #find = batched((keys) => this.#findAll(keys));
  #ids = new Memo<Promise<string | null>>(5000);
  #commits = new Memo<Promise<Commit | null>>(100);
  #head: Promise<string | null> | null = null;

  constructor(private shadow: Shadow) {}

  /** Null with no git, or no commit yet. Callers in one turn of the event loop share one look. */
  head(): Promise<string | null> {
    if (!this.shadow.git) return Promise.resolve(null);
    return this.#head ??= headOf(this.shadow.git).finally(() => this.#head = null);
  }

  /** The id of a file or folder in a commit. */
  idAt(commit: string, file: string): Promise<string | null> {
    if (!this.shadow.git || !isObjectId(commit) || !isSafePath(file)) return Promise.resolve(null);
    const name = objectAt(commit, file);
    return this.#ids.get(name, "", () => this.#idOf(name));
  }

  /** A blob that git has named. */
  read(blob: string): Promise<Uint8Array | null> {
    return this.shadow.git && isObjectId(blob) ? this.#read(blob) : Promise.resolve(null);
  }

  /** A version of a file that need never have been committed; null where it was not. */
  find(file: string, blob: string): Promise<Uint8Array | null> {
    const isFit = this.shadow.git && isObjectId(blob) && isSafePath(file);
    return isFit ? this.#find(`${blob} ${file}`) : Promise.resolve(null);
  }

  /** In a partial clone, fetches at once the versions in a diff of those files that may be read. */
  async prefetch(diff: Diff, mayBeRead: (file: string) => boolean): Promise<void> {
    const { root } = this.shadow;
    if (!isPartialClone(root)) return;
    const files = [...diff.keys()].filter(mayBeRead);
    const blobs = files.flatMap((file) => [diff.get(file)!.before, diff.get(file)!.after]).filter(isObjectId);
    const absent = await absentObjects(root, blobs);
    if (absent.length === 0) return;
    const named = await absentVersions(root, files);
    await fetchObjects(root, absent.filter((blob) => named.has(blob)));
  }

  /** In a partial clone, fetches at once every version of some files. */
  async prefetchHistory(files: string[]): Promise<void> {
    const { root } = this.shadow;
    if (files.length > 0 && isPartialClone(root)) await fetchObjects(root, [...await absentVersions(root, files)]);
  }

  /** The commit that the branch stood at, at a time. */
  async commitAt(head: string, time: number): Promise<Commit | null> {
    const ask = (time?: number) => this.#commits.get(`${time}`, head, () => commitAt(this.shadow.root, head, time));
    const tip = await ask();
    return tip && tip.time > time ? await ask(time) : tip;
  }

  async #findAll(keys: string[]): Promise<Map<string, Uint8Array | null>> {
    const { root, cache } = this.shadow;
    const wanted = keys.map((key) => ({ key, blob: key.split(" ")[0], file: key.slice(key.indexOf(" ") + 1) }));
    const here = await readLocalBlobs(root, wanted.map(({ blob }) => blob));
    const head = `${await this.head()}`;
    // Only a walk of the history tells a blob that git never had from one that it has lost, or left with a remote.
    const doubtful = wanted.filter(({ key, blob }) => !here.has(blob) && !cache.get("uncommitted", key, head));
    const files = [...new Set(doubtful.map(({ file }) => file))];
    const named = files.length > 0 ? await absentVersions(root, files) : new Set();
    const fetched = await readBlobs(root, doubtful.map(({ blob }) => blob).filter((blob) => named.has(blob)));
    for (const { key, blob } of doubtful) if (!named.has(blob)) cache.set("uncommitted", key, head, true);
    return new Map(wanted.map(({ key, blob }) => [key, here.get(blob) ?? fetched.get(blob) ?? null]));
  }
}
