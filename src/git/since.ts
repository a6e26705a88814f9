import { copyFileSync, statSync, utimesSync } from "node:fs";
import { parse, resolve } from "node:path";
import { UserError } from "../errors.ts";
import { type GitFolders, shallowCommits } from "./folders.ts";
import { askGit, git, gitFields, resolveCommit } from "./run.ts";

/** A file that was there at the base. `now` is null where it is gone. */
export interface Touched {
  was: string;
  now: string | null;
}

type Environment = Record<string, string>;

const UNTRACKED = ["ls-files", "-z", "--others", "--exclude-standard"];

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

/** The files of a commit that differ in the working tree, below `cwd` and relative to it. A move need not be staged. */
export async function touchedSince(cwd: string, base: string): Promise<Touched[]> {
  const touched = await differences(cwd, base);
  const gone = touched.filter(({ now }) => now === null).map(({ was }) => parse(was));
  if (gone.length === 0) return touched;
  const likenesses = new Set(gone.flatMap(({ name, ext }) => [name, ext]));
  const arrivals = (await gitFields(cwd, UNTRACKED)).filter((path) =>
    !path.endsWith("/") && (likenesses.has(parse(path).ext) || likenesses.has(parse(path).name))
  );
  return arrivals.length === 0 ? touched : await asIfAdded(cwd, arrivals, (env) => differences(cwd, base, env));
}

/** Git pairs a deleted file only with one that its index names. This uses a copy, and writes nothing to the repository. */
async function asIfAdded<T>(cwd: string, paths: string[], ask: (env: Environment) => Promise<T>): Promise<T> {
  const found = await git(cwd, ["rev-parse", "--git-path", "index", "--git-path", "objects"]);
  const [index, objects] = found.split("\n").map((path) => resolve(cwd, path));
  const folder = await Deno.makeTempDir({ prefix: "shadow-index-" });
  try {
    const env = { GIT_INDEX_FILE: `${folder}/index` };
    // Git rereads files that are no older than the index, so the copy keeps its time.
    const { atime, mtime } = statSync(index);
    copyFileSync(index, env.GIT_INDEX_FILE);
    utimesSync(env.GIT_INDEX_FILE, atime, mtime);
    const settings = [
      "-c",
      "core.splitIndex=false",
      "-c",
      "core.sparseCheckout=false",
      "-c",
      "core.hooksPath=/dev/null",
    ];
    await git(cwd, [...settings, "add", "--intent-to-add", "--pathspec-from-file=-", "--pathspec-file-nul"], {
      stdin: paths.join("\0"),
      env: { ...env, GIT_OBJECT_DIRECTORY: folder, GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(objects) },
    });
    return await ask(env);
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}

async function differences(cwd: string, base: string, env?: Environment): Promise<Touched[]> {
  const options = "-z --name-status --find-renames --relative --no-ext-diff --diff-filter=DMRT".split(" ");
  const fields = await gitFields(cwd, ["diff", ...options, base, "--"], { env });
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
  const lists = [["diff", ...options, base, "--"], UNTRACKED];
  const [added, untracked] = await Promise.all(lists.map((args) => gitFields(cwd, args)));
  const moved = new Set(untracked.length > 0 ? (await touchedSince(cwd, base)).map(({ now }) => now) : []);
  return [...added, ...untracked].filter((path) => !moved.has(path));
}
