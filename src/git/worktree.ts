/** Git's side of a dream's worktree. Code that we do not trust runs in one, so git is never left to find its way there. */
import { Buffer } from "node:buffer";
import {
  copyFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";
import { UserError } from "../errors.ts";
import { singleQuoted } from "../text.ts";
import { filtersFileOf, writeFilters } from "./filters.ts";
import { findGit } from "./folders.ts";
import { git, gitFields, type GitOptions, type GitResult, resolveCommit, runGit } from "./run.ts";

export interface Repository {
  /** The top of the user's checkout. */
  checkout: string;
  /** The git directory that all worktrees share. */
  common: string;
  /** From the top to the shadow's root: empty, or ending in `/`. */
  prefix: string;
}

export interface Linked {
  top: string;
  gitDir: string;
  branch: string | null;
}

const SETTINGS = Object.entries({
  "core.hooksPath": "/dev/null",
  "core.sparseCheckout": "false",
  "core.splitIndex": "false",
  "core.ignoreStat": "false",
  "core.safecrlf": "false",
  "submodule.recurse": "false",
  "checkout.workers": "0",
});
const PLAIN: Record<string, string> = Object.fromEntries([
  ["GIT_CONFIG_PARAMETERS", SETTINGS.map(([key, value]) => `'${key}=${value}'`).join(" ")],
  ...["AUTHOR", "COMMITTER"].flatMap((who) => [
    [`GIT_${who}_NAME`, "shadow-ls"],
    [`GIT_${who}_EMAIL`, "dream@shadow-ls.invalid"],
  ]),
]);

/** The variables that hold git to this worktree, whatever `.git` entries have appeared in it. */
export function pinnedTo({ top, gitDir }: Linked): Record<string, string> {
  const filters = singleQuoted(`include.path=${filtersFileOf(gitDir)}`);
  return {
    ...PLAIN,
    GIT_CONFIG_PARAMETERS: `${PLAIN.GIT_CONFIG_PARAMETERS} ${filters}`,
    GIT_DIR: gitDir,
    GIT_WORK_TREE: top,
    // A large file that the user never fetched stays a pointer.
    GIT_LFS_SKIP_DOWNLOAD_ERRORS: "1",
  };
}

function inside(tree: Linked, args: string[], options: GitOptions = {}): Promise<string> {
  return git(tree.top, args, { ...options, env: pinnedTo(tree) });
}

/** A listing with `-z`, one character a byte, so that a name in any encoding can be handed back to git. */
async function rawFields(cwd: string, args: string[], env: Record<string, string>): Promise<string[]> {
  const { stdout } = await runGit(cwd, args, { env });
  return Buffer.from(stdout).toString("latin1").split("\0").filter(Boolean);
}

export async function findRepository(root: string): Promise<Repository> {
  if (!findGit(Deno.realPathSync(root))) {
    throw new UserError(`${root} is not in a git repository; run git init and commit the code first.`);
  }
  const lines = await git(root, ["rev-parse", "--show-toplevel", "--git-common-dir", "--show-prefix"]);
  const [checkout, common, prefix = ""] = lines.split("\n");
  return { checkout, common: Deno.realPathSync(resolve(Deno.realPathSync(root), common)), prefix };
}

/** Adds a worktree at `commit`, on no branch. */
export async function addWorktree(
  repository: Repository,
  top: string,
  commit: string,
): Promise<Linked> {
  const args = ["worktree", "add", "--quiet", "--no-checkout", "--detach", top, commit];
  // Git fails when it comes upon another worktree that is half made or half removed.
  for (let attempt = 1;; attempt++) {
    const { code } = await runGit(repository.checkout, args, { env: PLAIN }, ({ code }) => code === 0 || attempt < 7);
    if (code === 0) break;
    await new Promise((done) => setTimeout(done, Math.random() * 30 * attempt));
  }
  const tree = { top, branch: null, gitDir: resolve(top, readFileSync(join(top, ".git"), "utf8").slice(8).trim()) };
  await writeFilters(repository.checkout, tree.gitDir);
  await resetWorktree(tree, commit);
  return tree;
}

/** Puts the worktree on a new branch. One that exists is an error. */
export async function createBranch(tree: Linked, branch: string): Promise<void> {
  await inside(tree, ["update-ref", `refs/heads/${branch}`, "HEAD", ""]);
  await reclaim({ ...tree, branch });
}

/** The repository's linked worktrees, whether or not their folders are still there. */
export function linkedWorktrees({ common }: Repository): { top: string; gitDir: string }[] {
  const folder = join(common, "worktrees");
  return (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) => {
    const gitDir = join(folder, name);
    try {
      return [{ gitDir, top: dirname(resolve(gitDir, readFileSync(join(gitDir, "gitdir"), "utf8").trim())) }];
    } catch {
      return [];
    }
  });
}

/** Undoes whatever was done to the worktree's `.git` and its HEAD, so that we never move a branch but our own. */
async function reclaim(tree: Linked): Promise<void> {
  const link = join(tree.top, ".git");
  const text = `gitdir: ${tree.gitDir}\n`;
  const entry = existsSync(link) ? Deno.lstatSync(link) : null;
  if (!entry?.isFile || readFileSync(link, "utf8") !== text) {
    rmSync(link, { recursive: true, force: true });
    writeFileSync(link, text, { flag: "wx" });
  }
  const head = readFileSync(join(tree.gitDir, "HEAD"), "utf8").trim();
  if (tree.branch && head !== `ref: refs/heads/${tree.branch}`) {
    await inside(tree, ["symbolic-ref", "HEAD", `refs/heads/${tree.branch}`]);
  } else if (!tree.branch && head.startsWith("ref:")) await inside(tree, ["update-ref", "--no-deref", "HEAD", "HEAD"]);
}

/** Puts every tracked file back as it is in `commit`. */
export async function resetWorktree(tree: Linked, commit: string): Promise<void> {
  await reclaim(tree);
  await inside(tree, ["reset", "--hard", "--quiet", commit, "--"]);
}

/** Removes every untracked file, ignored or not, but for these gitignore patterns. */
export async function cleanWorktree(tree: Linked, spared: string[]): Promise<void> {
  await inside(tree, ["clean", "-ffdxq", ...spared.map((pattern) => `--exclude=${pattern}`)]);
}

/** The gitignore pattern that matches just this path. */
export function patternFor(path: string): string {
  return `/${path.replace(/[\\*?[\] ]/g, "\\$&")}`;
}

/** Untracked paths, ignored or not. A folder with nothing tracked in it is one path. */
export async function untrackedPaths(where: string | Linked): Promise<string[]> {
  const args = ["ls-files", "-z", "--others", "--directory"];
  const listing = await (typeof where === "string" ? git(where, args) : inside(where, args));
  return listing.split("\0").filter(Boolean).map((path) => path.replace(/\/$/, ""));
}

/** The ignored ones among them, and among what is in an untracked folder. */
export async function ignoredPaths(checkout: string): Promise<string[]> {
  const paths = await gitFields(checkout, [
    "ls-files",
    "-z",
    "--others",
    "--directory",
    "--ignored",
    "--exclude-standard",
  ]);
  return paths.map((path) => path.replace(/\/$/, ""));
}

/** Puts back the tracked files that were changed or removed, but for `spared`. Gives the untracked paths. */
export async function restoreFiles(tree: Linked, spared: string[]): Promise<string[]> {
  await reclaim(tree);
  const env = pinnedTo(tree);
  const listing = await rawFields(tree.top, ["ls-files", "-z", "-t", "--modified", "--others", "--directory"], env);
  const tagged = (tag: string) =>
    listing.filter((line) => line[0] === tag).map((line) => Buffer.from(line.slice(2), "latin1"));
  const changed = tagged("C").filter((path) => !spared.includes(path.toString()));
  const stdin = Buffer.concat(changed.flatMap((path) => [path, Buffer.of(0)]));
  if (changed.length > 0) await inside(tree, ["checkout-index", "--force", "--index", "-z", "--stdin"], { stdin });
  return tagged("?").map((path) => path.toString().replace(/\/$/, ""));
}

export async function submodulePaths(tree: Linked): Promise<string[]> {
  if (!existsSync(join(tree.top, ".gitmodules"))) return [];
  return (await inside(tree, ["ls-files", "-z", "--stage"])).split("\0").filter((line) => line.startsWith("160000"))
    .map((line) => line.slice(line.indexOf("\t") + 1));
}

/** Tracked files whose content is no longer that of the index, from the top. */
export async function modifiedFiles(tree: Linked): Promise<string[]> {
  return await gitFields(tree.top, ["-c", "core.fileMode=false", "ls-files", "-z", "--modified"], {
    env: pinnedTo(tree),
  });
}

export async function isTracked(tree: Linked, path: string): Promise<boolean> {
  return await inside(tree, ["ls-files", "--", path]) !== "";
}

/** Stages all but what is ignored. `git add` would run git inside any nested repository, with that one's settings. */
async function stage(cwd: string, env: Record<string, string>, leftOut: string[]): Promise<string> {
  const excluded = ["--exclude-standard", ...leftOut.map((pattern) => `--exclude=${pattern}`)];
  const [modified, added] = await Promise.all([
    rawFields(cwd, ["ls-files", "-z", "--modified"], env),
    rawFields(cwd, ["ls-files", "-z", "--others", ...excluded], env),
  ]);
  const update = (paths: string[], ...flags: string[]) =>
    paths.length &&
    git(cwd, ["update-index", ...flags, "-z", "--stdin"], {
      env,
      stdin: Buffer.from(paths.join("\0") + "\0", "latin1"),
    });
  const deleted = new Set(modified.length ? await deletedFiles(cwd, env) : []);
  await update([...deleted], "--force-remove");
  await update(
    [...modified.filter((path) => !deleted.has(path)), ...added.filter((path) => !path.endsWith("/"))],
    "--add",
    "--remove",
    "--replace",
  );
  return await git(cwd, ["write-tree"], { env });
}

/** Unlike `ls-files --deleted`, this counts files whose folder has become a link. */
function deletedFiles(cwd: string, env: Record<string, string>): Promise<string[]> {
  return rawFields(cwd, ["diff-files", "-z", "--name-only", "--diff-filter=D", "--ignore-submodules"], env);
}

/** Commits all but what is ignored or matches `leftOut`. With nothing to commit, gives the commit that it is on. */
export async function commitWorktree(tree: Linked, message: string, leftOut: string[]): Promise<string> {
  await reclaim(tree);
  await inside(tree, ["read-tree", "--reset", "HEAD"]);
  const content = await stage(tree.top, pinnedTo(tree), leftOut);
  const [parent, before] = (await inside(tree, ["rev-parse", "HEAD", "HEAD^{tree}"])).split("\n");
  if (content === before) return parent;
  const commit = await inside(tree, ["commit-tree", "--no-gpg-sign", "-p", parent, content], { stdin: message });
  await inside(tree, ["update-ref", "HEAD", commit]);
  return commit;
}

/** A checkout's files as they are now: HEAD, or a commit on top of it that no ref names. Its index is only read. */
export async function snapshot(
  checkout: string,
  leftOut: string[],
  pinned: Record<string, string> = {},
): Promise<string> {
  if (!await resolveCommit(checkout, "HEAD", { env: pinned })) {
    throw new UserError("This repository has no commit yet; commit the code first.");
  }
  const found = await git(checkout, ["rev-parse", "HEAD", "HEAD^{tree}", "--git-path", "index"], { env: pinned });
  const [head, before, index] = found.split("\n");
  const theirs = resolve(checkout, index);
  const folder = await Deno.makeTempDir({ prefix: "shadow-index-" });
  try {
    const env = { ...PLAIN, ...pinned, GIT_INDEX_FILE: join(folder, "index") };
    if (existsSync(theirs)) {
      // Git rereads files that are no older than the index, so the copy keeps its time.
      const { atime, mtime } = statSync(theirs);
      copyFileSync(theirs, env.GIT_INDEX_FILE);
      utimesSync(env.GIT_INDEX_FILE, atime, mtime);
    }
    const content = await stage(checkout, env, leftOut);
    if (content === before) return head;
    return await git(checkout, ["commit-tree", "--no-gpg-sign", "-p", head, "-m", "Uncommitted changes", content], {
      env,
    });
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}

/** Applies a patch whose paths start at the top or at `folder`, but for its shadow, and says whether it applied. */
export async function applyPatch(tree: Linked, patch: string | Uint8Array, folder: string): Promise<boolean> {
  const paths = [...Buffer.from(patch).toString().matchAll(/^diff --git "?a\/(.*)/gm)].map(([, path]) => path);
  const fromTop = !folder || paths.some((path) => path.startsWith(`${folder}/`));
  const args = ["apply", "--index", "--whitespace=nowarn", "--exclude=.shadow/*", "--exclude=*/.shadow/*"];
  if (!fromTop) args.push(`--directory=${folder}`);
  if (patch.length === 0) return true;
  // A patch that is malformed ends as git's own failures do, with exit code 128, but says nothing fatal.
  const isAnswer = ({ code, stderr }: GitResult) =>
    code <= 1 || (code === 128 && !/^fatal: (?!.*(?:patch|input))/m.test(stderr));
  return (await runGit(tree.top, args, { env: pinnedTo(tree), stdin: patch }, isAnswer)).code === 0;
}
