/** Branches, remotes and pushing. */
import { readIfThere, statOf } from "../files.ts";
import type { GitFolders } from "./folders.ts";
import { askGit, git, resolveCommit } from "./run.ts";

export interface Branch {
  /** Without `refs/heads/`, or without `refs/remotes/` and the remote. */
  name: string;
  /** Null for a local branch. */
  remote: string | null;
  tip: string;
}

/** Local and remote-tracking branches whose name starts with a folder, such as `dream`. Local ones come first. */
export async function branchesUnder(cwd: string, folder: string): Promise<Branch[]> {
  const patterns = [`refs/heads/${folder}/`, `refs/remotes/*/${folder}/**`];
  const listing = await git(cwd, ["for-each-ref", "--format=%(objectname) %(refname)", ...patterns]);
  return listing.split("\n").filter(Boolean).map((line) => {
    const [, tip, remote = null, name] = /^(\w+) refs\/(?:heads|remotes\/([^/]+))\/(.+)$/.exec(line)!;
    return { name, remote, tip };
  });
}

/** Null on a detached HEAD. */
export async function currentBranch(cwd: string): Promise<string | null> {
  return (await askGit(cwd, ["symbolic-ref", "--quiet", "HEAD"]))?.replace(/^refs\/heads\//, "") ?? null;
}

const OPERATIONS = {
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
  "MERGE_HEAD": "merge",
  "CHERRY_PICK_HEAD": "cherry-pick",
  "REVERT_HEAD": "revert",
  "BISECT_LOG": "bisect",
};

/** What git is in the middle of, such as `merge` or `rebase`. */
export function operationUnderWay({ gitDir }: GitFolders): string | null {
  return Object.entries(OPERATIONS).find(([file]) => statOf(`${gitDir}/${file}`))?.[1] ?? null;
}

/** The branches that some worktree is on, or is rebasing. */
export async function branchesInUse(cwd: string, { commonDir }: GitFolders): Promise<Set<string>> {
  const listing = await git(cwd, ["worktree", "list", "--porcelain"]);
  const linked = `${commonDir}/worktrees`;
  const others = statOf(linked) ? Array.from(Deno.readDirSync(linked), ({ name }) => `${linked}/${name}`) : [];
  const rebased = [commonDir, ...others].flatMap((folder) =>
    ["rebase-merge", "rebase-apply"].map((kind) => readIfThere(`${folder}/${kind}/head-name`) ?? "")
  );
  const found = [listing, ...rebased].join("\n").matchAll(/^(?:branch )?refs\/heads\/(.+)$/gm);
  return new Set(Array.from(found, ([, name]) => name));
}

/** Deletes a local branch, unless it has moved on from `tip`. Says whether it did. */
export async function deleteBranch(cwd: string, { name, tip }: Branch): Promise<boolean> {
  try {
    await git(cwd, ["update-ref", "-d", `refs/heads/${name}`, tip]);
    return true;
  } catch (error) {
    if (await resolveCommit(cwd, `refs/heads/${name}`) === tip) throw error;
    return false;
  }
}

/** The remote that `git push` would take a branch to; null where the repository has none. */
export async function pushRemote(cwd: string, branch: string): Promise<string | null> {
  const keys = [`branch.${branch}.pushRemote`, "remote.pushDefault", `branch.${branch}.remote`];
  const [listing, ...chosen] = await Promise.all([
    git(cwd, ["remote"]),
    ...keys.map((key) => askGit(cwd, ["config", "--get", key])),
  ]);
  const remotes = listing.split("\n").filter(Boolean);
  return [...chosen, "origin"].find((name) => name && remotes.includes(name)) ?? remotes[0] ?? null;
}

/** Pushes one commit to the branch of that name, never by force. */
export async function pushBranch(cwd: string, remote: string, { name, tip }: Omit<Branch, "remote">): Promise<void> {
  await git(cwd, ["push", "--quiet", "--no-follow-tags", "--", remote, `${tip}:refs/heads/${name}`]);
}

/** Deletes a branch on its remote, unless it has moved on from `tip` there. */
export async function deleteRemoteBranch(cwd: string, { name, remote, tip }: Branch): Promise<void> {
  const ref = `refs/heads/${name}`;
  await git(cwd, ["push", "--quiet", `--force-with-lease=${ref}:${tip}`, "--", remote!, `:${ref}`]);
}

export async function isIgnored(cwd: string, path: string): Promise<boolean> {
  return await askGit(cwd, ["--no-literal-pathspecs", "check-ignore", "--quiet", "--no-index", "--", path]) !== null;
}
