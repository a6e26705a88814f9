import { UserError } from "../errors.ts";
import { realPathOf } from "../files.ts";
import { type GitFolders, shallowCommits } from "./folders.ts";
import { askGit, git, gitFields, resolveCommit } from "./run.ts";

/** A file that was there at the base. `now` is null where it is gone. */
export interface Touched {
  was: string;
  now: string | null;
}

export interface ChangedFiles {
  touched: Touched[];
  /** The files that the base lacks, untracked ones too, but for those that were renamed. */
  added: string[];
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

/** How the working tree differs from a commit, below `cwd` and relative to it. A move need not be staged. */
export async function changedSince(cwd: string, base: string): Promise<ChangedFiles> {
  const [tracked, untracked] = await Promise.all([differences(cwd, base), gitFields(cwd, UNTRACKED)]);
  const likenesses = new Set(
    tracked.touched.filter(({ now }) => now === null).flatMap(({ was }) => nameAndEnding(was)),
  );
  const arrivals = untracked.filter((path) =>
    !path.endsWith("/") && nameAndEnding(path).some((part) => likenesses.has(part))
  );
  const { touched } = arrivals.length === 0
    ? tracked
    : await asIfAdded(cwd, arrivals, (env) => differences(cwd, base, env));
  const moved = new Set(touched.map(({ now }) => now));
  return { touched, added: [...tracked.added, ...untracked].filter((path) => !moved.has(path)) };
}

function nameAndEnding(path: string): string[] {
  return /([^/]*?)((?<=[^/])\.[^./]*|)$/.exec(path.slice(path.lastIndexOf("/") + 1))!.slice(1);
}

/** Git pairs a deleted file only with one that its index names. This uses a copy, and writes nothing to the repository. */
async function asIfAdded<T>(cwd: string, paths: string[], ask: (env: Environment) => Promise<T>): Promise<T> {
  const found = await git(cwd, ["rev-parse", "--git-path", "index", "--git-path", "objects"]);
  const [index, objects] = found.split("\n").map((path) => realPathOf(path, cwd));
  const folder = await Deno.makeTempDir({ prefix: "shadow-index-" });
  try {
    const env = { GIT_INDEX_FILE: `${folder}/index` };
    // Git rereads files that are no older than the index, so the copy keeps its time.
    const { atime, mtime } = Deno.statSync(index);
    Deno.copyFileSync(index, env.GIT_INDEX_FILE);
    Deno.utimeSync(env.GIT_INDEX_FILE, atime!, mtime!);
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

async function differences(cwd: string, base: string, env?: Environment): Promise<ChangedFiles> {
  const options = "-z --name-status --find-renames --relative --no-ext-diff --diff-filter=ADMRT".split(" ");
  const fields = await gitFields(cwd, ["diff", ...options, base, "--"], { env });
  const changed: ChangedFiles = { touched: [], added: [] };
  for (let at = 0; at < fields.length;) {
    const status = fields[at++][0];
    const was = fields[at++];
    if (status === "A") changed.added.push(was);
    else changed.touched.push({ was, now: status === "R" ? fields[at++] : status === "D" ? null : was });
  }
  return changed;
}
