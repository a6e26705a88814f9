/** What `doctor` asks of git. */
import { GitError } from "../errors.ts";
import { type GitFolders, headOf } from "./folders.ts";
import { absentVersions } from "./objects.ts";
import { complains, git, runGit } from "./run.ts";

/** Every command and flag in this folder is one that this release has. */
export const OLDEST_GIT = "2.30";

/** Such as "git version 2.39.5". */
export function gitVersion(cwd: string): Promise<string> {
  return git(cwd, ["--version"]);
}

export function isTooOld(version: string): boolean {
  const number = /\d+\.\d+/.exec(version)?.[0] ?? OLDEST_GIT;
  return number.localeCompare(OLDEST_GIT, "en", { numeric: true }) < 0;
}

/** Fails as reading a working tree would, where git refuses the repository or its index or HEAD is damaged. */
export async function tryRepository(folders: GitFolders): Promise<void> {
  await git(folders.top, ["ls-files", "--unmerged"]);
  const head = await headOf(folders);
  if (head) await git(folders.top, ["rev-list", "-1", head, "--"]);
}

/** Fails where an object is lost or cannot be opened. It is no `git fsck`, which reads all of each. */
export async function tryHistory(cwd: string): Promise<void> {
  const [lost] = await absentVersions(cwd, []);
  if (lost) throw new GitError(`the object ${lost} is missing from the repository; \`git fsck\` says more.`);
  const args = ["cat-file", "--batch-all-objects", "--unordered", "--buffer", "--batch-check=%(objecttype)"];
  await runGit(cwd, args, {}, (result) => result.code === 0 && !complains(result));
}
