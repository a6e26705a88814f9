/** Reads another repository's files without checking it out, so that none of its hooks, filters or submodules is used. */
import { readBlobs } from "./objects.ts";
import { git, gitFields } from "./run.ts";

/** Other transports, such as `ext::`, run a program that the URL names. */
const TRANSPORTS = { GIT_ALLOW_PROTOCOL: "https:http:ssh:git:file" };
const READ_AT_ONCE = 200;

export interface RemoteFile {
  path: string;
  id: string;
  size: number;
}

/** Fetches the tip of a repository's default branch into `store`, an empty folder. Only its plain files are listed. */
export async function fetchTip(store: string, url: string, signal?: AbortSignal): Promise<RemoteFile[]> {
  await git(store, ["init", "--quiet", "--bare", "--template="]);
  const options = ["--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules", "--no-auto-gc"];
  const inStore = ["-c", "core.hooksPath=/dev/null", "--git-dir=."];
  await git(store, [...inStore, "fetch", ...options, "--", url, "HEAD"], { env: TRANSPORTS, signal });
  return (await gitFields(store, [...inStore, "ls-tree", "-r", "-z", "-l", "FETCH_HEAD"])).flatMap((line) => {
    const [, id, size, path] = /^100\d+ blob (\w+) +(\d+)\t(.*)$/s.exec(line) ?? [];
    return id ? [{ path, id, size: Number(size) }] : [];
  });
}

export async function* contentsOf(store: string, files: RemoteFile[]): AsyncGenerator<[string, Uint8Array]> {
  for (let at = 0; at < files.length; at += READ_AT_ONCE) {
    const some = files.slice(at, at + READ_AT_ONCE);
    const blobs = await readBlobs(store, some.map(({ id }) => id));
    for (const { path, id } of some) yield [path, blobs.get(id)!];
  }
}
