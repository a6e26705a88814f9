/** What each commit of a history says and changes. Nothing here goes to a remote, even in a partial clone. */
import { isPartialClone, prefixOf } from "./folders.ts";
import { git } from "./run.ts";

/** A commit's change to one file. Paths are relative to the folder that git was run in. */
export interface FileChange {
  file: string;
  /** Its name before, where the commit renames it. */
  was?: string;
  before: string | null;
  after: string | null;
}

export interface CommitChanges {
  id: string;
  /** The author's day, as YYYY-MM-DD. */
  date: string;
  message: string;
  changes: FileChange[];
}

/** With no protocol allowed, git cannot fetch what a partial clone lacks. */
const OFFLINE = { GIT_ALLOW_PROTOCOL: "none" };

/** The parents of each of the latest commits up to `head`. A commit comes before its parents. */
export async function parentsUpTo(cwd: string, head: string, limit: number): Promise<Map<string, string[]>> {
  const args = ["rev-list", "--parents", "--date-order", `--max-count=${limit}`, "--end-of-options", head, "--"];
  const lines = (await git(cwd, args, { env: OFFLINE })).split("\n").map((line) => line.split(" "));
  return new Map(lines.map(([id, ...parents]) => [id, parents]));
}

/** A merge's changes are left out, unless `ofMerges` asks for those against its first parent. */
export async function changesOf(cwd: string, ids: string[], { ofMerges = false } = {}): Promise<CommitChanges[]> {
  if (ids.length === 0) return [];
  const args = [
    ...["-c", "log.diffMerges=separate", "log", "--no-walk=unsorted", "--stdin", "--raw", "-z", "--no-abbrev"],
    ...["--no-follow", "--no-show-signature", "--no-relative", "--no-color", "--no-notes", "--encoding=UTF-8"],
    // Telling an edited file's new name takes its content.
    isPartialClone(cwd) ? "--find-renames=100%" : "--find-renames",
    ...ofMerges ? ["-m", "--first-parent"] : [],
    "--format=%x01%H %as %B",
  ];
  const fields = (await git(cwd, args, { stdin: `${ids.join("\n")}\n`, env: OFFLINE })).split("\0");
  const prefix = prefixOf(cwd);
  const inside = (path: string) => path.startsWith(prefix) ? path.slice(prefix.length) : undefined;
  const blob = (mode: string, id: string) => /^:?100/.test(mode) ? id : null;
  const commits: CommitChanges[] = [];
  for (let at = 0; at < fields.length; at++) {
    const field = fields[at].trimStart();
    const [first, second, ...rest] = field.split(" ");
    if (field.startsWith("\x01")) {
      commits.push({ id: first.slice(1), date: second, message: rest.join(" "), changes: [] });
    } else if (field.startsWith(":")) {
      const [before, after, status] = rest;
      const was = status.startsWith("R") ? inside(fields[++at]) : undefined;
      const file = inside(fields[++at]);
      if (file) commits.at(-1)!.changes.push({ file, was, before: blob(first, before), after: blob(second, after) });
    }
  }
  return commits;
}

/** A commit's message and diff, as `git show` prints them. None of the repository's diff programs runs. */
export function describeCommit(cwd: string, id: string): Promise<string> {
  const options = "-1 -p -m --first-parent --pretty=medium --no-color --no-ext-diff --no-textconv --no-show-signature";
  return git(cwd, ["log", ...options.split(" "), "--no-follow", "--end-of-options", id, "--"], { env: OFFLINE });
}
