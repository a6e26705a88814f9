/** What the planner of dreams asks of git. Paths are relative to `cwd`, and only those below it are given. */
import { git, gitFields, ifKnown, isObjectId } from "./run.ts";

/** The plain files of a commit, with their sizes. */
export async function filesAt(cwd: string, commit: string): Promise<Map<string, number>> {
  const entries = await gitFields(cwd, ["ls-tree", "-r", "-z", "--long", commit]);
  return new Map(entries.flatMap((entry) => {
    const [, size, path] = /^100\d+ blob \w+ +(\d+)\t(.*)$/s.exec(entry) ?? [];
    return path ? [[path, Number(size)] as const] : [];
  }));
}

/** The files that each of the latest commits changed. A first commit changes none. */
export async function recentChanges(cwd: string, head: string, commits: number): Promise<string[][]> {
  const options = "-z --name-only --no-merges --no-renames --no-show-signature --relative --format=%x01".split(" ");
  const log = await git(cwd, ["-c", "log.showRoot=false", "log", ...options, `-${commits}`, head, "--"]);
  return log.split("\x01").map((commit) => commit.replace(/^\0\n?/, "").split("\0").filter(Boolean));
}

/** The files that differ between two commits; null where the first is not in this clone. */
export async function filesChangedBetween(cwd: string, from: string, to: string): Promise<string[] | null> {
  if (!isObjectId(from)) return null;
  const args = ["diff-tree", "-r", "-z", "--name-only", "--no-renames", "--relative", from, to];
  return await ifKnown(cwd, [from], gitFields(cwd, args));
}

/** Tracked files that are not as they are in HEAD. `git diff` would rewrite the user's index to find out. */
export async function uncommittedFiles(cwd: string): Promise<string[]> {
  const lists = await Promise.all([
    gitFields(cwd, ["ls-files", "-z", "--modified"]),
    gitFields(cwd, ["diff-index", "-z", "--cached", "--name-only", "--relative", "HEAD", "--"]),
  ]);
  return [...new Set(lists.flat())];
}
