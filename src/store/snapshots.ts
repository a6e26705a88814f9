/**
 * Versions of source files that git may never get. Nothing can make them again, so they are state and not cache: a bare
 * git repository of our own in the state folder, which needs no git program and never touches the user's objects.
 */
import { readIfThere, statOf } from "../files.ts";
import { isObjectId } from "../git/run.ts";
import { lazy } from "../lazy.ts";
import type { Shadow } from "./shadow.ts";

/** Where release 0.1.0 keeps its snapshots in the cache. Ours wait there too while the store cannot be written. */
const CACHED = "snapshots";

const objects = () => lazy<typeof import("./snapshot_objects.ts")>("./snapshot_objects.ts", import.meta);

export class Snapshots {
  readonly folder: string;

  constructor(private shadow: Shadow) {
    this.folder = `${shadow.stateFolder}/snapshots.git`;
  }

  /** The text of the file whose bytes had this id; null where none was kept, or it is damaged. */
  async read(blob: string): Promise<string | null> {
    const waiting = this.shadow.cache.get<string>(CACHED, blob, "");
    if (typeof waiting === "string") return waiting;
    return this.#has(blob) ? await (await objects()).readText(this.folder, blob) : null;
  }

  async keep(blob: string, text: string): Promise<void> {
    if (!this.shadow.exists() || this.#has(blob)) return;
    try {
      await this.#write(blob, text);
    } catch {
      // The folder is read-only, or the library has yet to be downloaded and there is no network.
      this.shadow.cache.set(CACHED, blob, "", text);
    }
    await this.takeOver();
  }

  /** Moves the snapshots that are in the cache into the store. Each stays there until it is safe. */
  async takeOver(): Promise<void> {
    const folder = `${this.shadow.cache.folder}/${CACHED}`;
    try {
      if (!statOf(folder)) return;
      for (const { name } of [...Deno.readDirSync(folder)].filter(({ name }) => !name.endsWith(".tmp"))) {
        const [blob, , text] = entryOf(readIfThere(`${folder}/${name}`));
        if (isObjectId(blob) && typeof text === "string") await this.#write(blob, text);
        Deno.removeSync(`${folder}/${name}`);
      }
      Deno.removeSync(folder);
    } catch {
      // As in `keep`, or another process is doing the same. What is left is still read, and moved next time.
    }
  }

  /** Looks without the library, which takes longer to load than a hook takes to run. */
  #has(blob: string): boolean {
    const paths = [`objects/${blob.slice(0, 2)}/${blob.slice(2)}`, `refs/tags/${blob}`];
    return isObjectId(blob) && paths.some((path) => statOf(`${this.folder}/${path}`));
  }

  async #write(blob: string, text: string): Promise<void> {
    Deno.mkdirSync(this.folder, { recursive: true });
    await (await objects()).writeText(this.folder, blob, text);
  }
}

function entryOf(json: string | null): unknown[] {
  try {
    return [...JSON.parse(json ?? "")];
  } catch {
    return [];
  }
}
