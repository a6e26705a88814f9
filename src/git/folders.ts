import { GitError } from "../errors.ts";
import { parentOf, readIfThere, realPathOf, stampOf, statOf } from "../files.ts";
import { isObjectId, resolveCommit } from "./run.ts";

export interface GitFolders {
  /** The top of the working tree. */
  top: string;
  /** This working tree's git directory. */
  gitDir: string;
  /** The git directory that all its worktrees share. */
  commonDir: string;
}

/** Finds the repository round a folder without starting git, which an agent's hook has no time for. */
export function findGit(folder: string): GitFolders | null {
  for (let top: string | null = folder; top !== null; top = parentOf(top)) {
    const link = /^gitdir: (.+)/.exec(readIfThere(`${top}/.git`) ?? "")?.[1].trim();
    const gitDir = link ? realPathOf(link, top) : `${top}/.git`;
    if (!statOf(`${gitDir}/HEAD`)) continue;
    const common = readIfThere(`${gitDir}/commondir`)?.trim();
    return { top, gitDir, commonDir: common ? realPathOf(common, gitDir) : gitDir };
  }
  return null;
}

/** The commit that is checked out; null before the first one. Git is asked only where no plain ref file says. */
export async function headOf({ top, gitDir, commonDir }: GitFolders): Promise<string | null> {
  const head = readIfThere(`${gitDir}/HEAD`)?.trim() ?? "";
  const ref = /^ref: (refs\/.+)/.exec(head)?.[1];
  const id = !ref ? head : readIfThere(`${commonDir}/${ref}`)?.trim() ??
    readIfThere(`${commonDir}/packed-refs`)?.split("\n").find((line) => line.endsWith(` ${ref}`))?.split(" ")[0];
  const namesNoRef = id !== undefined && !id.startsWith("ref: ");
  if (isObjectId(id)) return id;
  if (id === undefined && !statOf(`${commonDir}/reftable`)) return null;
  const commit = await resolveCommit(top, "HEAD");
  if (commit || !namesNoRef) return commit;
  throw new GitError(`${ref ?? "HEAD"} is damaged; \`git fsck\` says more.`);
}

/** Changes when git has changed the working tree: a switch, a merge, a reset. */
export function checkoutStamp({ gitDir }: GitFolders): string {
  return stampOf(statOf(`${gitDir}/index`));
}

/** From the top of the working tree to a folder in it: empty, or ending in `/`. */
export function prefixOf(folder: string): string {
  const real = realPathOf(folder);
  return `${real}/`.slice((findGit(real)?.top ?? real).length).replace(/^\/+/, "");
}

/** Whether this clone leaves objects with a remote until they are needed, as after `git clone --filter=blob:none`. */
export function isPartialClone(folder: string): boolean {
  const git = findGit(folder);
  return git !== null &&
    /^\s*(?:promisor\s*=\s*true|partialclone\s*=)/im.test(readIfThere(`${git.commonDir}/config`) ?? "");
}

/** The commits at which a shallow clone's history is cut. */
export function shallowCommits({ commonDir }: GitFolders): string[] {
  return readIfThere(`${commonDir}/shallow`)?.split("\n").filter(Boolean) ?? [];
}
