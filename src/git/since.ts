import { UserError } from "../errors.ts";
import { type GitFolders, shallowCommits } from "./folders.ts";
import { askGit, gitFields, resolveCommit } from "./run.ts";

/** A file that was there at the base. `now` is null where it is gone. */
export interface Touched {
  was: string;
  now: string | null;
}

/** Where the checked-out work branched from a revision, so that what has landed there since does not count as ours. */
export async function baseOf(git: GitFolders, revision: string): Promise<string> {
  const commit = await resolveCommit(git.top, revision);
  const name = JSON.stringify(revision);
  const base = commit && await askGit(git.top, ["merge-base", commit, "HEAD"]);
  if (base) return base;
  if (revision.includes("..")) throw new UserError(`${name} is a range; name only the commit that it starts from.`);
  if (shallowCommits(git).length > 0) {
    throw new UserError(
      `This shallow clone does not reach back to ${name}; run \`git fetch --unshallow origin "+refs/heads/*:refs/remotes/origin/*"\`, or check out with fetch-depth: 0.`,
    );
  }
  if (commit) throw new UserError(`${name} shares no history with HEAD; name a commit that this work builds on.`);
  throw new UserError(`${name} is no commit in this clone; check its spelling, or run \`git fetch\`.`);
}

/** The files of a commit that differ in the working tree, below `cwd` and relative to it. */
export async function touchedSince(cwd: string, base: string): Promise<Touched[]> {
  const options = "-z --name-status --find-renames --relative --no-ext-diff --diff-filter=DMRT".split(" ");
  const fields = await gitFields(cwd, ["diff", ...options, base, "--"]);
  const touched: Touched[] = [];
  for (let at = 0; at < fields.length;) {
    const status = fields[at++][0];
    const was = fields[at++];
    touched.push({ was, now: status === "R" ? fields[at++] : status === "D" ? null : was });
  }
  return touched;
}

/** The files that a commit lacks, untracked ones too, but for those that were renamed. */
export async function addedSince(cwd: string, base: string): Promise<string[]> {
  const options = "-z --name-only --find-renames --relative --no-ext-diff --diff-filter=A".split(" ");
  const lists = [["diff", ...options, base, "--"], ["ls-files", "-z", "--others", "--exclude-standard"]];
  return (await Promise.all(lists.map((args) => gitFields(cwd, args)))).flat();
}
