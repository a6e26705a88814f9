/** Turns what a dreamer left in its worktree into the commits of its branch. */
import { git, gitFields, runGit } from "./run.ts";
import { type Linked, pinnedTo } from "./worktree.ts";

/** Moves the branch and the index back to `start`, and leaves the files. Commits that a dreamer made are forgotten. */
export async function rewind(tree: Linked, start: string): Promise<void> {
  const env = pinnedTo(tree);
  const ref = `refs/heads/${tree.branch}`;
  await git(tree.top, ["update-ref", "--no-deref", ref, start], { env });
  await Promise.all([
    // Exit code 255 is for a branch that has no log.
    runGit(tree.top, ["reflog", "expire", "--expire=all", ref], { env }, ({ code }) => code === 0 || code === 255),
    git(tree.top, ["read-tree", "--reset", start], { env }),
  ]);
}

/** Writes the index's files below a folder, from the top, to the worktree. */
export async function checkOutFolder(tree: Linked, folder: string): Promise<void> {
  const env = pinnedTo(tree);
  const stdin = await git(tree.top, ["ls-files", "-z", "--", folder], { env });
  if (stdin) await git(tree.top, ["checkout-index", "--force", "--index", "-z", "--stdin"], { env, stdin });
}

/** Puts every tracked file back as the index has it. */
export async function checkOutAll(tree: Linked): Promise<void> {
  await git(tree.top, ["checkout-index", "--all", "--force"], { env: pinnedTo(tree) });
}

/** The files in the index below a folder, relative to it. */
export function trackedFiles(folder: string): Promise<string[]> {
  return gitFields(folder, ["ls-files", "-z"]);
}

/** The files that differ from the index or are new, from the top, but for those ignored or matching `leftOut`. */
export function touchedFiles(tree: Linked, leftOut: string[]): Promise<string[]> {
  const excluded = ["--exclude-standard", ...leftOut.map((pattern) => `--exclude=${pattern}`)];
  return gitFields(tree.top, ["ls-files", "-z", "--modified", "--others", ...excluded], { env: pinnedTo(tree) });
}

/** The patch between two commits, without any shadow. Plumbing makes it, so no diff setting of the user's shapes it. */
export async function patchBetween(tree: Linked, from: string, to: string): Promise<Uint8Array> {
  const diff = ["diff-tree", "-p", "--binary", "--no-renames", from, to, "--", ":(exclude,glob)**/.shadow/**"];
  return (await runGit(tree.top, ["--no-literal-pathspecs", ...diff], { env: pinnedTo(tree) })).stdout;
}

/** Commits these files, from the top, whether or not they are ignored. */
export async function commitFiles(tree: Linked, parent: string, files: string[], message: string): Promise<string> {
  const env = pinnedTo(tree);
  const stdin = files.map((file) => `${file}\0`).join("");
  await git(tree.top, ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], { env, stdin });
  const content = await git(tree.top, ["write-tree"], { env });
  const commit = await git(tree.top, ["commit-tree", "--no-gpg-sign", "-p", parent, content], { env, stdin: message });
  await git(tree.top, ["update-ref", "--no-deref", `refs/heads/${tree.branch}`, commit], { env });
  return commit;
}
