/** Commits one folder to the user's branch, whatever else they have staged or changed. */
import { askGit, git, gitFields } from "./run.ts";

/** The files below a folder that differ from HEAD or are new, but for ignored ones. Paths are relative to `cwd`. */
export async function uncommittedFiles(cwd: string, folder: string): Promise<string[]> {
  const listings = await Promise.all([
    gitFields(cwd, ["diff-index", "-z", "--name-only", "--no-renames", "--relative", "HEAD", "--", folder]),
    gitFields(cwd, ["ls-files", "-z", "--others", "--exclude-standard", "--", folder]),
  ]);
  return [...new Set(listings.flat())];
}

export interface FolderCommit {
  folder: string;
  /** Taken as they are on disk. */
  files: string[];
  /** Taken with other content than is on disk; null leaves a file out. */
  instead: Map<string, Uint8Array | null>;
  message: string;
}

/** Gives the commit, or null where nothing differs. No hook runs, since one that stages files would undo `instead`. */
export async function commitFolder(cwd: string, { folder, files, instead, message }: FolderCommit) {
  const scratch = await Deno.makeTempDir({ prefix: "shadow-index-" });
  const env = { GIT_INDEX_FILE: `${scratch}/index` };
  const update = (paths: string[], ...flags: string[]) =>
    git(cwd, ["update-index", ...flags, "-z", "--stdin"], { env, stdin: paths.map((path) => `${path}\0`).join("") });
  try {
    const [head, before, prefix = ""] = (await git(cwd, ["rev-parse", "HEAD", "HEAD^{tree}", "--show-prefix"]))
      .split("\n");
    await git(cwd, ["read-tree", head], { env });
    await update(files.filter((file) => !instead.has(file)), "--add", "--remove", "--replace");
    await update([...instead.keys()].filter((file) => !instead.get(file)), "--force-remove");
    for (const [file, stdin] of instead) {
      if (!stdin) continue;
      const blob = await git(cwd, ["hash-object", "-w", "--stdin", `--path=${file}`], { stdin });
      await git(cwd, ["update-index", "--add", "--cacheinfo", "100644", blob, prefix + file], { env });
    }
    const tree = await git(cwd, ["write-tree"], { env });
    const commit = tree === before ? null : await commitTree(cwd, tree, head, message);
    // Also with no commit, since a run that was killed after making one leaves the index behind it.
    await git(cwd, ["reset", "--quiet", "HEAD", "--", folder]);
    return commit;
  } finally {
    await Deno.remove(scratch, { recursive: true });
  }
}

async function commitTree(cwd: string, tree: string, head: string, message: string): Promise<string> {
  const signing = await askGit(cwd, ["config", "--bool", "commit.gpgSign"]) === "true" ? ["-S"] : [];
  const commit = await git(cwd, ["commit-tree", ...signing, "-p", head, tree], { stdin: message });
  await git(cwd, ["update-ref", "-m", `commit: ${message.split("\n")[0]}`, "HEAD", commit, head]);
  return commit;
}

/** The files below a folder that pushing `tip` would send to a remote for the first time. Paths start at the top. */
export async function unpushedFiles(cwd: string, remote: string, tip: string, folder: string) {
  const walk = ["rev-list", "--objects", "--full-history", tip, "--not", `--remotes=${remote}`, "--", folder];
  return Array.from((await git(cwd, walk)).matchAll(/^(\w+) (.+)$/gm), ([, blob, path]) => ({ blob, path }));
}

export function mergeBase(cwd: string, one: string, other: string): Promise<string | null> {
  return askGit(cwd, ["merge-base", "--end-of-options", one, other]);
}

/** The files below a folder that differ between two commits, relative to `cwd`. */
export function filesChanged(cwd: string, from: string, to: string, folder: string): Promise<string[]> {
  return gitFields(cwd, ["diff-tree", "-r", "-z", "--name-only", "--no-renames", "--relative", from, to, "--", folder]);
}
