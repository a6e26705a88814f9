import { headOf } from "../git/folders.ts";
import { type Commit, commitAt } from "../git/log.ts";
import { objectAt, objectIds, readBlobs } from "../git/objects.ts";
import { isObjectId } from "../git/run.ts";
import { isSafePath } from "../format/paths.ts";
import { batched, Memo } from "../memo.ts";
import type { Shadow } from "../store/shadow.ts";

/** Questions to git's history. Those that are asked together cost one process. */
export class Past {
  #idOf = batched((names) => objectIds(this.shadow.root, names));
  #read = batched((ids) => readBlobs(this.shadow.root, ids));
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

  read(blob: string): Promise<Uint8Array | null> {
    return this.shadow.git && isObjectId(blob) ? this.#read(blob) : Promise.resolve(null);
  }

  /** The commit that the branch stood at, at a time. */
  async commitAt(head: string, time: number): Promise<Commit | null> {
    const ask = (time?: number) => this.#commits.get(`${time}`, head, () => commitAt(this.shadow.root, head, time));
    const tip = await ask();
    return tip && tip.time > time ? await ask(time) : tip;
  }
}
