/** What is in the working tree, and how it came to be. Paths are relative to `cwd`, and only those below it are given. */
import { gitFields, tryGit } from "./run.ts";

/** Tracked files that are still there, and untracked ones that git does not ignore. */
export async function listFiles(cwd: string, skip: string): Promise<string[]> {
  const args = ["ls-files", "-z", "-t", "--cached", "--deleted", "--others", "--exclude-standard", `--exclude=${skip}`];
  const files = new Set<string>(), deleted = new Set<string>();
  for (const field of await gitFields(cwd, args)) (field[0] === "R" ? deleted : files).add(field.slice(2));
  return [...files.difference(deleted)].sort();
}

/**
 * Whether the checked-out branch is the one that others merge into: that of `origin/HEAD`, else `main`, else `master`,
 * else the only one.
 */
export async function isOnDefaultBranch(cwd: string): Promise<boolean> {
  const args = ["for-each-ref", "--format=%(HEAD)%(refname) %(symref)", "refs/heads", "refs/remotes/origin/HEAD"];
  const lines = (await tryGit(cwd, args) ?? "").split("\n");
  const branches = lines.flatMap((line) => /^.refs\/heads\/(\S+)/.exec(line)?.[1] ?? []);
  const current = lines.flatMap((line) => /^\*refs\/heads\/(\S+)/.exec(line)?.[1] ?? [])[0];
  const remote = lines.flatMap((line) => /\/HEAD refs\/remotes\/origin\/(\S+)/.exec(line)?.[1] ?? [])[0];
  // Before the first commit there is no branch at all.
  if (current === undefined) return branches.length === 0 && await tryGit(cwd, ["symbolic-ref", "-q", "HEAD"]) !== null;
  const usual = remote ?? ["main", "master"].find((name) => branches.includes(name));
  return usual === undefined ? branches.length === 1 : usual === current;
}
