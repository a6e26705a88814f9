/** Copies into a worktree what the tests may need and no commit holds: generated code, a build, a submodule's files. */
import { constants, copyFileSync, mkdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { findLanguage } from "../../languages.ts";
import { isSecret } from "./access.ts";
import { isDependencyFolder, type Tops } from "./dependencies.ts";
import { entryAt, namesIn, realPath } from "./paths.ts";

/** Copies are made again before each probe, so they are kept within these. */
export const MOST_COPIED = { files: 5000, bytes: 200 * 1024 * 1024 };

/** What tools leave behind, and no test needs. */
const LEFTOVER =
  /^(?:\.(?:git|shadow|idea|vscode|cache|\w+_cache|hypothesis|tox|nox|gradle|turbo|nyc_output|coverage|eslintcache|DS_Store)|__pycache__|coverage|htmlcov|target)$|\.(?:log|pyc|tsbuildinfo|sw[op])$/;

export function isLeftover(path: string): boolean {
  return LEFTOVER.test(basename(path));
}

function isWanted(name: string): boolean {
  // A module that handles credentials is none.
  return name !== ".git" && name !== "__pycache__" && (!isSecret(name) || Boolean(findLanguage(name)?.mutable));
}

/** The files to copy, by the path that they are under. Submodules go first, then the smallest, for as long as there is room. */
export function chooseCopies({ checkout, top }: Tops, submodules: string[], ignored: string[]): Map<string, string[]> {
  const isFree = (path: string) =>
    !isLeftover(path) && isWanted(basename(path)) && !entryAt(join(top, path)) && entryAt(dirname(join(top, path))) &&
    !entryAt(join(checkout, path, ".git")) && !isDependencyFolder(join(checkout, path));
  const candidates = [
    ...submodules.map((path) => measure(checkout, path, (name) => name !== ".git")),
    ...ignored.filter(isFree).map((path) => measure(checkout, path, isWanted))
      .sort((a, b) => shareOf(a) - shareOf(b)),
  ];
  let room = 1;
  const chosen = new Map<string, string[]>();
  for (const candidate of candidates) {
    if (shareOf(candidate) > room) continue;
    room -= shareOf(candidate);
    chosen.set(candidate.path, candidate.files);
  }
  return chosen;
}

interface Measured {
  path: string;
  files: string[];
  bytes: number;
}

function shareOf({ files, bytes }: Measured): number {
  return Math.max(files.length / MOST_COPIED.files, bytes / MOST_COPIED.bytes);
}

/** It stops counting past the limit. An empty folder counts as a file, and so does one of installed packages. */
function measure(checkout: string, path: string, wanted: (name: string) => boolean): Measured {
  const found: Measured = { path, files: [], bytes: 0 };
  for (const queue = [path]; queue.length > 0 && shareOf(found) <= 1;) {
    const file = queue.pop()!;
    const source = join(checkout, file);
    const entry = entryAt(source);
    const names = entry?.isDirectory && !isInstalled(source) ? namesIn(source) : [];
    queue.push(...names.filter(wanted).slice(0, MOST_COPIED.files + 1).map((name) => join(file, name)));
    if (names.length > 0 || !(entry?.isFile || entry?.isDirectory || entry?.isSymlink)) continue;
    found.files.push(file);
    found.bytes += entry.size;
  }
  return found;
}

/** A submodule's `vendor` is part of its source. */
const isInstalled = (folder: string) => basename(folder) !== "vendor" && isDependencyFolder(folder);

/** Copies those of the files that the worktree lacks. Gives them. */
export function copyMissing({ checkout, top }: Tops, files: string[]): string[] {
  return files.filter((file) => {
    const from = join(checkout, file);
    const to = join(top, file);
    const entry = !entryAt(to) && entryAt(from);
    if (!entry || !makeWayTo(to)) return false;
    if (entry.isSymlink) Deno.symlinkSync(Deno.readLinkSync(from), to);
    else if (entry.isDirectory) isInstalled(from) ? Deno.symlinkSync(from, to) : mkdirSync(to);
    else return copyIfReadable(from, to, entry);
    return true;
  });
}

function copyIfReadable(from: string, to: string, { atime, mtime }: Deno.FileInfo): boolean {
  try {
    copyFileSync(from, to, constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
  } catch (error) {
    // A container may have left files that the user cannot read either.
    if ((error as { code?: string }).code === "EACCES") return false;
    throw error;
  }
  // A build tool must not take an old build for a new one.
  Deno.utimeSync(to, atime!, mtime!);
  return true;
}

/** Makes the folders above a path, unless a link or a file is in the way. */
function makeWayTo(path: string): boolean {
  let folder = dirname(path);
  while (!entryAt(folder)) folder = dirname(folder);
  if (realPath(folder) !== folder || !entryAt(folder)!.isDirectory) return false;
  mkdirSync(dirname(path), { recursive: true });
  return true;
}
