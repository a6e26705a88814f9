import { parentOf, statOf } from "../files.ts";

/** Changes that come this close together, such as those of one `git switch`, are told as one. */
const SETTLE_MS = 30;

/** Watches folders itself, since neither Neovim nor Helix reports changes that are made outside it. */
export class Watcher {
  #watchers = new Map<string, Deno.FsWatcher>();
  #changed = new Set<string>();

  constructor(private onChange: (paths: string[]) => void, private onError: (folder: string, error: unknown) => void) {}

  /**
   * Watches these folders and no others; those that map to true with all below them. For one that is not there yet, the
   * nearest above it is watched, so call this again after each change. Says whether any folder is new.
   */
  watch(folders: Map<string, boolean>): boolean {
    const wanted = new Map<string, [string, boolean]>();
    for (const [given, isDeep] of folders) {
      let folder = given;
      while (!statOf(folder)?.isDirectory) folder = parentOf(folder)!;
      // A folder that was removed and made again needs a new watch.
      const { ino, birthtime } = statOf(folder) ?? {}, recursive = isDeep && folder === given;
      wanted.set(`${folder} ${recursive} ${ino} ${birthtime?.getTime()}`, [folder, recursive]);
    }
    for (const [key, watcher] of this.#watchers) {
      if (!wanted.has(key) && this.#watchers.delete(key)) watcher.close();
    }
    const added = [...wanted].filter(([key]) => !this.#watchers.has(key));
    for (const [key, [folder, recursive]] of added) {
      this.#follow(key, folder, recursive).catch((error) => this.onError(folder, error));
    }
    return added.length > 0;
  }

  async #follow(key: string, folder: string, recursive: boolean): Promise<void> {
    const watcher = Deno.watchFs(folder, { recursive });
    this.#watchers.set(key, watcher);
    for await (const { kind, paths, flag } of watcher) {
      if (kind === "access") continue;
      if (this.#changed.size === 0) setTimeout(() => this.#tell(), SETTLE_MS);
      for (const path of flag === "rescan" ? [folder] : paths) this.#changed.add(path);
    }
  }

  #tell(): void {
    const paths = [...this.#changed];
    this.#changed.clear();
    this.onChange(paths);
  }
}
