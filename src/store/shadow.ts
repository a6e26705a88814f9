import { userFolder } from "../environment.ts";
import { UserError } from "../errors.ts";
import { parentOf, realPathOf, stampOf, statOf } from "../files.ts";
import { DREAMS_FOLDER, holdsNotes, isSafePath, SHADOW_FOLDER } from "../format/paths.ts";
import { findGit, type GitFolders } from "../git/folders.ts";
import { hash } from "../hash.ts";
import { LIMITS, refuseOversized } from "../limits.ts";
import { decodeExactly } from "../text.ts";
import { Cache } from "./cache.ts";

/** Reads shadow paths: from the disk, or through a transaction's pending changes. */
export interface ShadowReader {
  read(path: string): string | null;
}

/** One `.shadow/` folder, which need not exist yet. This reads it; `transact` writes it. */
export class Shadow implements ShadowReader {
  readonly folder: string;
  readonly git: GitFolders | null;
  /** For locks, caches, drafts and jobs, so that reading never dirties the working tree. */
  readonly stateFolder: string;
  readonly cache: Cache;

  /** `root` is the real path of the folder that holds `.shadow/`. */
  constructor(readonly root: string) {
    this.folder = `${root}/${SHADOW_FOLDER}`;
    this.git = findGit(root);
    this.stateFolder = this.git
      ? `${this.git.gitDir}/shadow-ls/${hash(root.slice(this.git.top.length))}`
      : `${userFolder("state")}/projects/${hash(root)}`;
    this.cache = new Cache(`${this.stateFolder}/cache`, () => this.exists());
  }

  /** The nearest shadow above a path. With none, it is the one that a first note would start: in git's top, or `fallback`. */
  static around(path: string, fallback: string): Shadow {
    const real = realPathOf(path);
    for (let folder: string | null = real; folder !== null; folder = parentOf(folder)) {
      if (statOf(`${folder}/${SHADOW_FOLDER}`)?.isDirectory) return new Shadow(folder);
    }
    return new Shadow(findGit(real)?.top ?? realPathOf(fallback));
  }

  exists(): boolean {
    return statOf(this.folder)?.isDirectory ?? false;
  }

  /** A path as anchors name it; null where it lies outside the root, also by way of a symlink. */
  relative(path: string): string | null {
    const real = realPathOf(path);
    const prefix = this.root === "/" ? "/" : `${this.root}/`;
    return real.startsWith(prefix) ? real.slice(prefix.length) : null;
  }

  /** A symlink is no shadow file, since it could show any file of the machine. */
  info(path: string): Deno.FileInfo | null {
    const info = isSafePath(path) ? statOf(`${this.folder}/${path}`, { follow: false }) : null;
    return info?.isFile ? info : null;
  }

  stamp(path: string): string {
    return stampOf(this.info(path));
  }

  readBytes(path: string): Uint8Array | null {
    const info = this.info(path);
    if (!info) return null;
    refuseOversized(`${SHADOW_FOLDER}/${path}`, info.size, LIMITS.shadowFileBytes);
    try {
      return Deno.readFileSync(`${this.folder}/${path}`);
    } catch (error) {
      if (error instanceof Deno.errors.NotFound) return null;
      throw new UserError(`${SHADOW_FOLDER}/${path} cannot be read; check its permissions.`, { cause: error });
    }
  }

  /** The text, with its BOM. Bytes that are not UTF-8 are refused, since writing them back would lose them. */
  read(path: string): string | null {
    const bytes = this.readBytes(path);
    try {
      return bytes && decodeExactly(bytes);
    } catch {
      throw new UserError(`${SHADOW_FOLDER}/${path} is not UTF-8 text; save it as UTF-8.`);
    }
  }

  /** The shadow paths of all files below one of its folders, sorted. */
  list(folder: string, skip: string[] = []): string[] {
    const paths: string[] = [];
    const walk = (prefix: string) => {
      if (!statOf(`${this.folder}/${prefix}`)?.isDirectory) return;
      for (const { name, isFile, isDirectory } of Deno.readDirSync(`${this.folder}/${prefix}`)) {
        if (isFile) paths.push(prefix + name);
        else if (isDirectory && !skip.includes(prefix + name)) walk(`${prefix}${name}/`);
      }
    };
    walk(folder && `${folder}/`);
    return paths.sort();
  }

  /** Every per-file shadow, cross-cutting note and the preferences. */
  notePaths(): string[] {
    return this.list("", ["_meta", DREAMS_FOLDER]).filter(holdsNotes);
  }

  /** The stamp of each of them, by path. */
  stamps(): Map<string, string> {
    return new Map(this.notePaths().map((path) => [path, this.stamp(path)]));
  }
}
