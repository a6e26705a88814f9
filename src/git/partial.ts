/** In a partial clone, git goes to the remote once for each object that it lacks. These make that one trip. */
import { remoteTips } from "./remote.ts";
import { askGit, git } from "./run.ts";

/** Those of some blobs or commits that are not here. It asks no remote. */
export async function absentObjects(cwd: string, ids: string[]): Promise<string[]> {
  if (ids.length === 0) return [];
  const options = "--objects --no-walk --filter=tree:0 --missing=allow-any --ignore-missing --stdin".split(" ");
  const listing = await git(cwd, ["rev-list", ...options], { stdin: `${ids.join("\n")}\n` });
  const here = new Set(listing.match(/^\w+/gm));
  return [...new Set(ids)].filter((id) => !here.has(id) && !(id.length < 40 && listing.includes(id)));
}

/** Fetches objects that the history names, with the options that git itself uses for one. */
export async function fetchObjects(cwd: string, ids: string[]): Promise<void> {
  if (ids.length === 0) return;
  const options =
    "--quiet --no-tags --no-write-fetch-head --no-recurse-submodules --no-auto-gc --filter=blob:none --stdin";
  const fetch = ["-c", "fetch.negotiationAlgorithm=noop", "fetch", ...options.split(" "), "--"];
  const remotes = await promisors(cwd);
  for (const remote of remotes) {
    try {
      return void await git(cwd, [...fetch, remote], { stdin: `${ids.join("\n")}\n` });
    } catch (error) {
      if (remote === remotes.at(-1)) throw error;
    }
  }
}

const PATIENCE_MS = 10_000;

/** Fails where the remote that holds the rest of this clone does not answer. */
export async function tryPromisor(cwd: string): Promise<void> {
  for (const remote of (await promisors(cwd)).slice(0, 1)) await remoteTips(cwd, remote, "HEAD", PATIENCE_MS);
}

async function promisors(cwd: string): Promise<string[]> {
  const listing = await askGit(cwd, ["config", "--get-regexp", "^(remote\\..*\\.promisor|extensions\\.partialclone)$"]);
  const found = (listing ?? "").matchAll(/^(?:remote\.(.+)\.promisor true|extensions\.partialclone (.+))$/gm);
  return [...new Set(Array.from(found, ([, name, older]) => name ?? older))];
}
