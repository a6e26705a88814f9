/** Asking a remote, and fetching from it. */
import { GitError } from "../errors.ts";
import { git, ifKnown } from "./run.ts";

export function remoteUrl(cwd: string, remote: string): Promise<string> {
  return git(cwd, ["remote", "get-url", "--", remote]);
}

/** The tips of a remote's branches that match a name or a pattern, by name. */
export async function remoteTips(
  cwd: string,
  remote: string,
  name: string,
  limitMs: number,
): Promise<Map<string, string>> {
  const signal = AbortSignal.timeout(limitMs);
  // Git's helper outlives git, and holds its output open.
  const silence = new Promise<never>((_, reject) =>
    signal.addEventListener("abort", () => reject(new GitError(`no answer in ${limitMs / 1000} seconds`)))
  );
  const listing = await Promise.race([
    silence,
    git(cwd, ["ls-remote", "--", remote, `refs/heads/${name}`], { signal }),
  ]);
  return new Map(Array.from(listing.matchAll(/^(\w+)\trefs\/heads\/(.+)$/gm), ([, tip, branch]) => [branch, tip]));
}

/** Brings some remote-tracking branches up to date. A name may end in `*`. */
export async function fetchBranches(cwd: string, remote: string, names: string[], signal?: AbortSignal): Promise<void> {
  const options = ["--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc"];
  const refspecs = names.map((name) => `+refs/heads/${name}:refs/remotes/${remote}/${name}`);
  if (names.length > 0) await git(cwd, ["fetch", ...options, "--", remote, ...refspecs], { signal });
}

/** The branches of a remote that held a commit when they were last fetched or pushed. */
export async function remoteBranchesWith(cwd: string, remote: string, commit: string): Promise<string[]> {
  const folder = `refs/remotes/${remote}/`;
  const listing = await ifKnown(
    cwd,
    [commit],
    git(cwd, ["for-each-ref", "--format=%(refname)", `--contains=${commit}`, folder]),
  );
  return (listing ?? "").split("\n").map((ref) => ref.slice(folder.length)).filter((name) => name && name !== "HEAD");
}
