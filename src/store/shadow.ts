import { userFolder } from "../environment.ts";
import { UserError } from "../errors.ts";
import { parentOf, realPathOf, stampOf, statOf } from "../files.ts";
import { DREAMS_FOLDER, holdsNotes, isSafePath, ledgerPathOf, SHADOW_FOLDER } from "../format/paths.ts";
import { PACKAGES_FOLDER } from "../format/packages.ts";
import { findGit, type GitFolders } from "../git/folders.ts";
import { hasSparseRules } from "../git/left_out.ts";
import { hash } from "../hash.ts";
import { LIMITS, refuseOversized } from "../limits.ts";
import { decodeExactly } from "../text.ts";
import { Cache } from "./cache.ts";
import { Checkout } from "./checkout.ts";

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
  readonly checkout: Checkout;
  /** While it is watched: each file's stamp when it was first looked at. */
  #seen: Map<string, string> | null = null;

  /** `root` is the real path of the folder that holds `.shadow/`. A `foreign` one has no git, and its state elsewhere. */
  constructor(readonly root: string, foreign?: { folder: string; stateFolder: string }) {
    this.folder = foreign?.folder ?? `${root}/${SHADOW_FOLDER}`;
    this.git = foreign ? null : findGit(root);
    this.stateFolder = foreign
      ? foreign.stateFolder
      : this.git
      ? `${this.git.gitDir}/shadow-ls/${hash(root.slice(this.git.top.length))}`
      : `${userFolder("state")}/projects/${hash(root)}`;
    this.cache = new Cache(`${this.stateFolder}/cache`, () => this.exists());
    this.checkout = new Checkout(root, this.git, this.cache);
  }

  /** The nearest shadow above a path. With none, it is the one that a first note would start: in git's top, or `fallback`. */
  static around(path: string, fallback: string): Shadow {
    const real = realPathOf(path);
    const onDisk = Shadow.#onDiskAround(real, fallback);
    if (!onDisk.git || !hasSparseRules(onDisk.git)) return onDisk;
    // A package's own shadow may be outside the sparse checkout.
    const below = real.startsWith(`${onDisk.root}/`) ? real.slice(onDisk.root.length + 1).split("/") : [];
    const folders = below.map((_, depth) => below.slice(0, depth + 1).join("/"));
    const own = folders.findLast((folder) => onDisk.checkout.isSkipped(`${folder}/${SHADOW_FOLDER}`));
    return own ? new Shadow(`${onDisk.root}/${own}`) : onDisk;
  }

  static #onDiskAround(real: string, fallback: string): Shadow {
    for (let folder: string | null = real; folder !== null; folder = parentOf(folder)) {
      if (statOf(`${folder}/${SHADOW_FOLDER}`)?.isDirectory) return new Shadow(folder);
    }
    return new Shadow(findGit(real)?.top ?? realPathOf(fallback));
  }

  exists(): boolean {
    return statOf(this.folder)?.isDirectory ?? false;
  }

  ignoresCase(): boolean {
    return statOf(`${this.root}/${SHADOW_FOLDER.toUpperCase()}`) !== null;
  }

  /** Whether the disk takes the names of a shadow file and of its ledger. */
  canName(path: string): boolean {
    return isSafePath(path) && fitsOnDisk(`${this.folder}/${ledgerPathOf(path)}`);
  }

  /** Tells whether a file has changed since anything first looked at it, from now on. It is for the holder of the lock. */
  watch(): Disposable & { hasChanged(path: string): boolean } {
    const seen = this.#seen = new Map<string, string>();
    return {
      hasChanged: (path) => this.stamp(path) !== seen.get(path),
      [Symbol.dispose]: () => void (this.#seen = null),
    };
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
    const file = info?.isFile ? info : null;
    if (this.#seen && !this.#seen.has(path)) this.#seen.set(path, stampOf(file));
    return file;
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

  read(path: string): string | null {
    return textOf(path, this.readBytes(path));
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

  /** Every shadow of a file or a package, cross-cutting note and the preferences. */
  notePaths(): string[] {
    return [...this.list("", ["_meta", DREAMS_FOLDER]), ...this.list(PACKAGES_FOLDER)].filter(holdsNotes);
  }

  /** The stamp of each of them, by path. */
  stamps(): Map<string, string> {
    return new Map(this.notePaths().map((path) => [path, this.stamp(path)]));
  }
}

/** A shadow file's text, with its BOM. Bytes that are not UTF-8 are refused, since writing them back would lose them. */
export function textOf(path: string, bytes: Uint8Array | null): string | null {
  try {
    return bytes && decodeExactly(bytes);
  } catch {
    throw new UserError(`${SHADOW_FOLDER}/${path} is not UTF-8 text; save it as UTF-8.`);
  }
}

const NAME_BYTES = 255;
const PATH_BYTES = Deno.build.os === "darwin" ? 1023 : 4095;

export function fitsOnDisk(path: string): boolean {
  const fits = (text: string, limit: number) =>
    text.length * 3 <= limit || new TextEncoder().encode(text).length <= limit;
  return fits(path, PATH_BYTES) && path.split("/").every((name) => fits(name, NAME_BYTES));
}
