/** Asks git what it tracks and has not checked out. Files are looked up synchronously, so these are too. */
import { childEnvironment } from "../environment.ts";
import { GitError } from "../errors.ts";
import { statOf } from "../files.ts";
import type { GitFolders } from "./folders.ts";

const TIMEOUT_MS = 10_000;

/** Git marks a skipped file with a flag that an index of version 2 cannot hold, so a normal checkout needs no process. */
export function maySkipFiles({ gitDir }: GitFolders): boolean {
  const indexes = Deno.readDirSync(gitDir).filter(({ name }) => /^(?:index$|sharedindex\.)/.test(name));
  return [...indexes].some(({ name }) => {
    using index = Deno.openSync(`${gitDir}/${name}`);
    const header = new Uint8Array(8);
    index.readSync(header);
    return header[7] > 2;
  });
}

export function hasSparseRules({ gitDir }: GitFolders): boolean {
  return statOf(`${gitDir}/info/sparse-checkout`) !== null;
}

/** The files with the `skip-worktree` flag, which a sparse checkout of either mode sets. Paths are from the top. */
export function skippedFiles(git: GitFolders): string[] {
  return listIndex(git, ["-t"]).filter((field) => field[0] === "S").map((field) => field.slice(2));
}

export function isSubmodule(git: GitFolders, folder: string): boolean {
  return listIndex(git, ["--stage", "--", folder]).some((field) =>
    field.startsWith("160000 ") && field.endsWith(`\t${folder}`)
  );
}

function listIndex({ top }: GitFolders, args: string[]): string[] {
  // Deno's own synchronous call takes no time limit, and an import would load this module in every hook.
  const { spawnSync } = globalThis.process.getBuiltinModule("node:child_process");
  const options = ["--literal-pathspecs", "-c", "core.fsmonitor="];
  const { status, stdout, stderr, error } = spawnSync("git", [...options, "ls-files", "-z", ...args], {
    cwd: top,
    env: childEnvironment({ GIT_OPTIONAL_LOCKS: "0", LC_ALL: "C" }),
    encoding: "utf8",
    maxBuffer: Infinity,
    timeout: TIMEOUT_MS,
  });
  if (status !== 0) throw new GitError(error?.message ?? stderr.trim().split("\n")[0], "ls-files");
  return stdout.split("\0").filter(Boolean);
}
