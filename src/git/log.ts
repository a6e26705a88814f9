import { isObjectId, tryGit } from "./run.ts";

export interface Commit {
  id: string;
  /** Its commit date, as `Date.now()` counts. */
  time: number;
}

/** One commit's change to one file, as the blobs before and after. */
export interface Revision {
  commit: Commit;
  isMerge: boolean;
  before: string | null;
  after: string | null;
}

/** Every revision of the files under some paths, oldest first, in one pass. Paths are relative to `cwd`. */
export async function revisionsOf(cwd: string, head: string, paths: string[]): Promise<Map<string, Revision[]>> {
  const options = "--raw -z --root --no-abbrev --no-renames --no-follow --no-show-signature --relative --topo-order";
  const args = ["log", ...options.split(" "), "--reverse", "--diff-merges=first-parent", "--format=%x01%H %ct %P"];
  const fields = (await tryGit(cwd, [...args, head, "--", ...paths]) ?? "").split("\0");
  const revisions = new Map<string, Revision[]>();
  const blob = (id: string) => /^0+$/.test(id) ? null : id;
  let commit: Commit = { id: head, time: 0 };
  let isMerge = false;
  for (let at = 0; at < fields.length; at++) {
    const words = fields[at].trim().split(" ");
    if (words[0].startsWith("\x01")) {
      commit = { id: words[0].slice(1), time: Number(words[1]) * 1000 };
      isMerge = words.length > 3;
    } else if (words[0].startsWith(":")) {
      const path = fields[++at];
      const revision = { commit, isMerge, before: blob(words[2]), after: blob(words[3]) };
      revisions.get(path)?.push(revision) ?? revisions.set(path, [revision]);
    }
  }
  return revisions;
}

/** The commit that the branch stood at, at a time; with no time, its tip. */
export async function commitAt(cwd: string, head: string, time?: number): Promise<Commit | null> {
  const before = time === undefined ? [] : [`--min-age=${Math.max(0, Math.floor(time / 1000))}`];
  const line = await tryGit(cwd, ["rev-list", "-1", "--first-parent", "--timestamp", ...before, head, "--"]);
  const [seconds, id] = line?.split(" ") ?? [];
  return id ? { id, time: Number(seconds) * 1000 } : null;
}

export async function isAncestor(cwd: string, older: string, newer: string): Promise<boolean> {
  return await tryGit(cwd, ["merge-base", "--is-ancestor", "--end-of-options", older, newer]) !== null;
}

/** The commits and files that lie between a commit and HEAD, leaving out folders of one name. Null for an unknown commit. */
export async function distanceToHead(
  cwd: string,
  commit: string,
  folder: string,
): Promise<{ commits: number; files: number } | null> {
  if (!isObjectId(commit)) return null;
  const ask = (...args: string[]) =>
    tryGit(cwd, ["--no-literal-pathspecs", ...args, "--", ".", `:(exclude,glob)**/${folder}/**`]);
  const [count, names] = await Promise.all([
    ask("rev-list", "--count", `${commit}..HEAD`),
    ask("diff-tree", "-r", "-z", "--name-only", commit, "HEAD"),
  ]);
  return count === null || names === null ? null : { commits: Number(count), files: names.split("\0").length - 1 };
}
