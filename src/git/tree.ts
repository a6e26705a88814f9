/** What is in the working tree, and how it came to be. Paths are relative to `cwd`, and only those below it are given. */
import { askGit, git, gitFields, ifKnown } from "./run.ts";

/** Tracked files that are still there, and untracked ones that git does not ignore. */
export async function listFiles(cwd: string, skip: string): Promise<string[]> {
  const args = ["ls-files", "-z", "-t", "--cached", "--deleted", "--others", "--exclude-standard", `--exclude=${skip}`];
  const files = new Set<string>();
  const deleted = new Set<string>();
  for (const field of await gitFields(cwd, args)) (field[0] === "R" ? deleted : files).add(field.slice(2));
  return [...files.difference(deleted)].sort();
}

/**
 * Whether the checked-out branch is the one that others merge into: that of `origin/HEAD`, else `main`, else `master`,
 * else the only one.
 */
export async function isOnDefaultBranch(cwd: string): Promise<boolean> {
  const args = ["for-each-ref", "--format=%(HEAD)%(refname) %(symref)", "refs/heads", "refs/remotes/origin/HEAD"];
  const lines = (await git(cwd, args)).split("\n");
  const branches = lines.flatMap((line) => /^.refs\/heads\/(\S+)/.exec(line)?.[1] ?? []);
  const current = lines.flatMap((line) => /^\*refs\/heads\/(\S+)/.exec(line)?.[1] ?? [])[0];
  const remote = lines.flatMap((line) => /\/HEAD refs\/remotes\/origin\/(\S+)/.exec(line)?.[1] ?? [])[0];
  // Before the first commit there is no branch at all.
  if (current === undefined) return branches.length === 0 && await askGit(cwd, ["symbolic-ref", "-q", "HEAD"]) !== null;
  const usual = remote ?? ["main", "master"].find((name) => branches.includes(name));
  return usual === undefined ? branches.length === 1 : usual === current;
}

/** A file's blob before and after a change; null where it is not there. In the working tree `after` is `ON_DISK`. */
export interface BlobChange {
  before: string | null;
  after: string | null;
}

export type Diff = Map<string, BlobChange>;

/** Stands for content that is on disk, and need not be in git. */
export const ON_DISK = "disk";

const RAW = ["--raw", "-z", "--no-abbrev", "--no-renames", "--relative", "--no-ext-diff", "--ignore-submodules"];

/** How two commits differ; null where one of them is not in this clone. */
export async function diffCommits(cwd: string, from: string, to: string): Promise<Diff | null> {
  if (from === to) return new Map();
  const output = await ifKnown(
    cwd,
    [from, to],
    git(cwd, ["diff-tree", "-r", ...RAW, "--end-of-options", from, to, "--"]),
  );
  return output === null ? null : readRaw(output, (id) => id);
}

/** How the working tree differs from a commit, untracked files included. */
export async function diffWorkingTree(cwd: string, head: string): Promise<Diff> {
  const [output, untracked] = await Promise.all([
    git(cwd, ["diff", ...RAW, "--no-color", "--end-of-options", head, "--"]),
    gitFields(cwd, ["ls-files", "-z", "--others", "--exclude-standard"]),
  ]);
  const diff = readRaw(output, () => ON_DISK);
  for (const file of untracked) diff.set(file, { before: diff.get(file)?.before ?? null, after: ON_DISK });
  return diff;
}

function readRaw(output: string, after: (id: string) => string): Diff {
  const fields = output.split("\0");
  const diff: Diff = new Map();
  for (let at = 0; at + 1 < fields.length; at += 2) {
    const [oldMode, newMode, oldId, newId] = fields[at].slice(1).split(" ");
    // Other modes are those of symlinks, submodules and files that are not there.
    const isFile = (mode: string) => mode.startsWith("100");
    diff.set(fields[at + 1], { before: isFile(oldMode) ? oldId : null, after: isFile(newMode) ? after(newId) : null });
  }
  return diff;
}

/** The last commits that changed a file, newest first. `since` ends the search. */
export async function commitsTouching(
  cwd: string,
  file: string,
  { head, since, limit }: { head: string; since: string | null; limit: number },
): Promise<string[]> {
  const range = [head, ...since ? [`^${since}`] : []];
  const lines = await git(cwd, ["rev-list", `-${limit}`, ...range, "--", file]);
  return lines.split("\n").filter(Boolean);
}

/** Looking no further back than this keeps `init` quick in a repository of any age. */
const COMMITS_FOR_DATES = 5000;

/** The day of each file's last commit, in one pass. `cut` are commits whose changes a shallow clone cannot tell. */
export async function lastModified(
  cwd: string,
  { head, since, cut }: { head: string; since: string | null; cut: string[] },
): Promise<Map<string, string>> {
  const options = "--name-only -z --root --no-renames --no-follow --no-show-signature --relative".split(" ");
  const range = [`-${COMMITS_FOR_DATES}`, head, ...since ? [`^${since}`] : []];
  const output = await git(cwd, ["log", ...options, "--format=%x01%H %cs", ...range, "--"]);
  const dates = new Map<string, string>();
  let commit = "";
  let date = "";
  for (const field of output.split("\0")) {
    const file = field.replace(/^\n/, "");
    if (file.startsWith("\x01")) [commit, date] = file.slice(1).split(" ");
    else if (!dates.has(file) && !cut.includes(commit)) dates.set(file, date);
  }
  return dates;
}
