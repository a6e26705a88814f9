import { parentOf, statOf } from "../files.ts";

/** Changes that come this close together, such as those of one `git switch`, are told as one. */
const SETTLE_MS = 30;

/** Watches folders itself, since neither Neovim nor Helix reports changes that are made outside it. */
export class Watcher {
  #watches = new Map<string, AbortController>();
  /** By folder: settles when its latest watch has ended. */
  #ends = new Map<string, Promise<unknown>>();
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
      const { ino, birthtime } = statOf(folder) ?? {};
      const recursive = isDeep && folder === given;
      wanted.set(`${folder} ${recursive} ${ino} ${birthtime?.getTime()}`, [folder, recursive]);
    }
    for (const [key, stop] of this.#watches) {
      if (!wanted.has(key) && this.#watches.delete(key)) stop.abort();
    }
    const added = [...wanted].filter(([key]) => !this.#watches.has(key));
    for (const [key, [folder, recursive]] of added) {
      const stop = new AbortController();
      this.#watches.set(key, stop);
      const end: Promise<unknown> = this.#follow(folder, recursive, stop.signal).catch((error) =>
        this.onError(folder, error)
      )
        .finally(() => this.#ends.get(folder) === end && this.#ends.delete(folder));
      this.#ends.set(folder, end);
    }
    return added.length > 0;
  }

  async #follow(folder: string, recursive: boolean, stop: AbortSignal): Promise<void> {
    // Deno shares watches by path: until the old one has ended, a new one would be on the folder that was removed.
    if (this.#ends.has(folder)) {
      await this.#ends.get(folder);
      this.#note([folder]);
    }
    if (stop.aborted) return;
    const watcher = Deno.watchFs(folder, { recursive });
    stop.addEventListener("abort", () => watcher.close());
    for await (const { kind, paths, flag } of watcher) {
      if (kind !== "access") this.#note(flag === "rescan" ? [folder] : paths);
    }
  }

  #note(paths: string[]): void {
    if (this.#changed.size === 0) setTimeout(() => this.#tell(), SETTLE_MS);
    for (const path of paths) this.#changed.add(path);
  }

  #tell(): void {
    const paths = [...this.#changed];
    this.#changed.clear();
    this.onChange(paths);
  }
}
