import { prefixOf } from "./folders.ts";
import { askGit, git, ifKnown, isObjectId } from "./run.ts";

export interface Commit {
  id: string;
  /** Its commit date, as `Date.now()` counts. */
  time: number;
}

/** One commit's change to one file, as the blobs before and after. */
export interface Revision {
  commit: Commit;
  /** The name of the commit's author, and when they made it, in ISO 8601. */
  author: string;
  date: string;
  isMerge: boolean;
  before: string | null;
  after: string | null;
}

/**
 * Every revision of the files under some paths, oldest first, in one pass. Paths are relative to `cwd`. A merge counts
 * where it differs from all its parents, and its `before` is its first parent's.
 */
export async function revisionsOf(cwd: string, head: string, paths: string[]): Promise<Map<string, Revision[]>> {
  const options = "--raw -z --root --no-abbrev --no-renames --no-follow --no-show-signature --no-relative --topo-order";
  const args = ["log", ...options.split(" "), "--reverse", "-c", "--format=%x01%H %ct %aI %aN"];
  const fields = (await git(cwd, [...args, head, "--", ...paths])).split("\0");
  const prefix = prefixOf(cwd);
  const revisions = new Map<string, Revision[]>();
  const blob = (id: string) => /^0+$/.test(id) ? null : id;
  let commit: Commit = { id: head, time: 0 };
  let signature = { author: "", date: "" };
  for (let at = 0; at < fields.length; at++) {
    const words = fields[at].trim().split(" ");
    if (words[0].startsWith("\x01")) {
      commit = { id: words[0].slice(1), time: Number(words[1]) * 1000 };
      signature = { date: words[2], author: words.slice(3).join(" ") };
    } else if (words[0].startsWith(":")) {
      const path = fields[++at].slice(prefix.length);
      // A colon for each parent, then a mode for each side, a blob for each side, and the status.
      const parents = words[0].lastIndexOf(":") + 1;
      const revision = {
        commit,
        ...signature,
        isMerge: parents > 1,
        before: blob(words[parents + 1]),
        after: blob(words.at(-2)!),
      };
      revisions.get(path)?.push(revision) ?? revisions.set(path, [revision]);
    }
  }
  return revisions;
}

/** The commit that the branch stood at, at a time; with no time, its tip. */
export async function commitAt(cwd: string, head: string, time?: number): Promise<Commit | null> {
  const before = time === undefined ? [] : [`--min-age=${Math.max(0, Math.floor(time / 1000))}`];
  const line = await git(cwd, ["rev-list", "-1", "--first-parent", "--timestamp", ...before, head, "--"]);
  const [seconds, id] = line.split(" ");
  return id ? { id, time: Number(seconds) * 1000 } : null;
}

/** False too where this clone lacks `older`. */
export async function isAncestor(cwd: string, older: string, newer: string): Promise<boolean> {
  const answer = askGit(cwd, ["merge-base", "--is-ancestor", "--end-of-options", older, newer]);
  return await ifKnown(cwd, [older], answer) !== null;
}

/** The commits and files that lie between a commit and HEAD, leaving out folders of one name. Null for an unknown commit. */
export async function distanceToHead(
  cwd: string,
  commit: string,
  folder: string,
): Promise<{ commits: number; files: number } | null> {
  if (!isObjectId(commit)) return null;
  const ask = (...args: string[]) =>
    git(cwd, ["--no-literal-pathspecs", ...args, "--", ".", `:(exclude,glob)**/${folder}/**`]);
  const answers = Promise.all([
    ask("rev-list", "--count", `${commit}..HEAD`),
    ask("diff-tree", "-r", "-z", "--name-only", commit, "HEAD"),
  ]);
  const found = await ifKnown(cwd, [commit, "HEAD"], answers);
  return found && { commits: Number(found[0]), files: found[1].split("\0").length - 1 };
}
