/** Where the disk misleads: files that git has left out, and names that match in any case. */
import { unlessRefused, UserError } from "../errors.ts";
import { parentOf, statOf } from "../files.ts";
import { checkoutStamp, findGit, type GitFolders } from "../git/folders.ts";
import { isSubmodule, maySkipFiles, skippedFiles } from "../git/left_out.ts";
import { Memo } from "../memo.ts";
import type { Cache } from "./cache.ts";

/** By git directory: the skipped files and the folders above them, as absolute paths. */
const skipped = new Memo<Set<string>>(20);
const submodules = new Memo<boolean>(200);

/** The working tree below one root. Paths are relative to it. */
export class Checkout {
  #hasSubmodules = new Memo<boolean>(1);

  constructor(private root: string, private git: GitFolders | null, private cache: Cache) {}

  /** Whether git tracks a file or folder that is not on disk, and has not been deleted; or fails, so that it may. */
  isLeftOut(path: string): boolean {
    return unlessGitFails(true, () => this.#isLeftOut(path));
  }

  refuseLeftOut(path: string): void {
    if (this.#isLeftOut(path)) throw new UserError(notCheckedOut(path));
  }

  /** Whether git is known to skip a file, or any file of a folder. */
  isSkipped(path: string): boolean {
    const { git, root } = this;
    return git !== null && unlessGitFails(false, () => this.#skipped(git).has(`${root}/${path}`));
  }

  /** Whether a folder is known to lack any of the files that git tracks in it. */
  lacksPartOf(folder: string): boolean {
    const { git } = this;
    const target = `${this.root}/${folder}`;
    const isLacking = (path: string) => `${path}/`.startsWith(`${target}/`) && !statOf(path);
    return git !== null &&
      unlessGitFails(
        false,
        () => isEmptySubmodule(git, target) || (this.isSkipped(folder) && this.#skipped(git).values().some(isLacking)),
      );
  }

  #isLeftOut(path: string): boolean {
    if (!this.git) return false;
    const target = `${this.root}/${path}`;
    // This is asked several times for each file of a project, and most projects have no submodules.
    if (!this.#hasSubmodules.get("", checkoutStamp(this.git), () => hasSubmodules(this.git!))) {
      return this.#skipped(this.git).has(target) && !statOf(target, { follow: false });
    }
    let nearest = target;
    while (!statOf(nearest, { follow: false })) nearest = parentOf(nearest)!;
    if (nearest === target) return false;
    // The path may lie in a submodule, which has an index of its own.
    const git = nearest === this.root ? this.git : findGit(nearest) ?? this.git;
    return this.#skipped(git).has(target) || isEmptySubmodule(git, nearest);
  }

  #skipped(git: GitFolders): Set<string> {
    const stamp = checkoutStamp(git);
    return skipped.get(git.gitDir, stamp, () => {
      const paths = new Set<string>();
      if (!maySkipFiles(git)) return paths;
      const files = this.cache.get<string[]>("skipped", git.gitDir, stamp) ??
        this.cache.set("skipped", git.gitDir, stamp, skippedFiles(git));
      for (const file of files) {
        for (let path = `${git.top}/${file}`; path !== git.top && !paths.has(path); path = parentOf(path)!) {
          paths.add(path);
        }
      }
      return paths;
    });
  }
}

function unlessGitFails(fallback: boolean, ask: () => boolean): boolean {
  try {
    return ask();
  } catch (error) {
    return unlessRefused(fallback)(error);
  }
}

export function notCheckedOut(what: string): string {
  return `${what} is tracked by git but not checked out; bring it in with \`git sparse-checkout add\`, ` +
    "`git update-index --no-skip-worktree` or `git submodule update --init`.";
}

function hasSubmodules({ top }: GitFolders): boolean {
  return statOf(`${top}/.gitmodules`) !== null;
}

/** Git leaves an empty folder for a submodule that is not initialised. */
function isEmptySubmodule(git: GitFolders, folder: string): boolean {
  if (!hasSubmodules(git) || !statOf(folder)?.isDirectory) return false;
  return Boolean(Deno.readDirSync(folder).next().done) &&
    submodules.get(folder, checkoutStamp(git), () => isSubmodule(git, folder.slice(git.top.length + 1)));
}

/** What all spellings of a path share on a disk that ignores case. */
export function foldCase(path: string): string {
  return path.normalize().toLowerCase();
}

/** Gives paths below `root` in the case that the disk has them in. Each folder is read once. */
export function spellingsIn(root: string): (path: string) => string {
  const folders = new Map<string, Map<string, string>>();
  const namesIn = (folder: string) => {
    const entries = statOf(folder)?.isDirectory ? [...Deno.readDirSync(folder)] : [];
    return new Map(entries.map(({ name }) => [foldCase(name), name]));
  };
  return (path) =>
    path.split("/").reduce((above, name) => {
      if (!folders.has(above)) folders.set(above, namesIn(`${root}${above}`));
      const found = folders.get(above)!.get(foldCase(name)) ?? name;
      // A disk may store accents in another form than git does, which is no rename.
      return `${above}/${found.normalize() === name.normalize() ? name : found}`;
    }, "").slice(1);
}
