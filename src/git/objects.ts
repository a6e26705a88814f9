/** Reading objects, many in one process. Names hold no line break. */
import { GitError } from "../errors.ts";
import { decode } from "../text.ts";
import { isPartialClone, prefixOf } from "./folders.ts";
import { absentObjects, fetchObjects } from "./partial.ts";
import { complains, failureOf, git, type GitResult, isObjectId, runGit } from "./run.ts";

type Bytes = Uint8Array<ArrayBuffer>;

interface GitObject {
  id: string;
  type: string;
  content: Uint8Array;
}

/** Names a file in a commit, by its path from the folder that git is run in. */
export function objectAt(commit: string, path: string): string {
  return `${commit}:./${path}`;
}

/**
 * The ids of commits, and of what `objectAt` names; null for a commit that this clone lacks, or a path that is not in it.
 * The trees are read here, since git would fetch each blob to give its id, and calls a path missing if its object is.
 */
export async function objectIds(cwd: string, names: string[]): Promise<Map<string, string | null>> {
  const prefix = prefixOf(cwd);
  const wanted = names.map((name) => {
    const [, commit = name, path] = /^([^:]+):\.\/(.*)$/s.exec(name) ?? [];
    const parts = path === undefined ? [] : (prefix + path).split("/").filter(Boolean);
    const folders = parts.map((_, depth) => `${commit}:${parts.slice(0, depth).join("/")}`);
    return { name, commit, parts, folders };
  });
  // Git would ask the remote for each commit that it does not know.
  const ids = isPartialClone(cwd) ? wanted.map(({ commit }) => commit).filter(isObjectId) : [];
  const unknown = new Set(await absentObjects(cwd, ids));
  const asked = wanted.flatMap(({ commit, folders }) => unknown.has(commit) ? [] : [commit, ...folders]);
  const { objects, result } = await readObjects(cwd, asked);
  const trees = new Map<string, Map<string, TreeEntry>>();

  return new Map(wanted.map(({ name, commit, parts, folders }) => {
    const start = objects.get(commit);
    if (!start && !unknown.has(commit) && complains(result)) throw failureOf(result, "cat-file");
    let entry: TreeEntry | undefined = start && { id: start.id, isTree: true };
    for (const [depth, folder] of folders.entries()) {
      if (!entry?.isTree) return [name, null];
      const tree = objects.get(folder);
      if (!tree) throw lost(`the tree ${folder}`, result);
      if (!trees.has(tree.id)) trees.set(tree.id, entriesOf(tree));
      entry = trees.get(tree.id)!.get(parts[depth]);
    }
    return [name, entry?.id ?? null];
  }));
}

/**
 * The content of blobs, by id or by name; null for a name of no file. An id must be one that git gave, so a blob that
 * is not there is a failure. A partial clone fetches all that it lacks at once.
 */
export async function readBlobs(cwd: string, names: string[]): Promise<Map<string, Bytes | null>> {
  const inCommits = await objectIds(cwd, names.filter((name) => /^[0-9a-f]+:\.\//.test(name)));
  const resolved = names.map((name) => inCommits.has(name) ? inCommits.get(name)! : name);
  const asked = resolved.filter((name) => name !== null);
  if (isPartialClone(cwd)) await fetchObjects(cwd, await absentObjects(cwd, asked.filter(isObjectId)));
  const { objects, result } = await readObjects(cwd, asked);
  return new Map(names.map((name, index) => {
    const found = resolved[index] === null ? null : objects.get(resolved[index]);
    if (found === undefined && (isObjectId(resolved[index]) || complains(result))) {
      throw lost(`the object ${resolved[index]}`, result);
    }
    return [name, found?.type === "blob" ? found.content.slice() : null];
  }));
}

/** Those of some blobs that are here, by id. Nothing is fetched. */
export async function readLocalBlobs(cwd: string, ids: string[]): Promise<Map<string, Bytes>> {
  const absent = new Set(isPartialClone(cwd) ? await absentObjects(cwd, ids) : []);
  const asked = ids.filter((id) => !absent.has(id));
  const { objects, result } = await readObjects(cwd, asked);
  if (asked.some((id) => !objects.has(id)) && complains(result)) throw failureOf(result, "cat-file");
  return new Map(
    [...objects].filter(([, { type }]) => type === "blob").map(([id, { content }]) => [id, content.slice()]),
  );
}

/** The versions of some files that a commit names and that are not here: left with the remote, or lost. */
export async function absentVersions(cwd: string, files: string[]): Promise<Set<string>> {
  const args = ["rev-list", "--objects", "--missing=print", "--full-history", "--all", "--stdin"];
  const stdin = ["--", ...files, ""].join("\n");
  return new Set(Array.from((await git(cwd, args, { stdin })).matchAll(/^\?(\w+)$/gm), ([, id]) => id));
}

function lost(what: string, result: GitResult): GitError {
  if (complains(result)) return failureOf(result, "cat-file");
  return new GitError(`${what} is missing from the repository; \`git fsck\` says more.`, "cat-file");
}

async function readObjects(
  cwd: string,
  names: string[],
): Promise<{ objects: Map<string, GitObject>; result: GitResult }> {
  const unique = [...new Set(names)];
  const objects = new Map<string, GitObject>();
  if (unique.length === 0) return { objects, result: { code: 0, stdout: new Uint8Array(), stderr: "" } };
  const stdin = unique.map((name) => `${name}\n`).join("");
  const result = await runGit(cwd, ["cat-file", "--batch", "--buffer"], { stdin });
  const { stdout } = result;
  let at = 0;
  for (const name of unique) {
    const end = stdout.indexOf(10, at);
    const [, id, type, size] = /^([0-9a-f]+) (\w+) (\d+)$/.exec(decode(stdout.subarray(at, end))) ?? [];
    at = end + 1 + (id ? Number(size) + 1 : 0);
    if (end < 0 || at > stdout.length) throw new GitError("its answer was cut short", "cat-file");
    if (id) objects.set(name, { id, type, content: stdout.subarray(end + 1, at - 1) });
  }
  return { objects, result };
}

interface TreeEntry {
  id: string;
  isTree: boolean;
}

/** Each entry is a mode, a space, a name, a zero byte and an id. A submodule's id is of no object here, so it is left out. */
function entriesOf({ id, content }: GitObject): Map<string, TreeEntry> {
  const entries = new Map<string, TreeEntry>();
  for (let at = 0; at < content.length;) {
    const end = content.indexOf(0, at);
    if (end < 0) throw new GitError(`the tree ${id} is damaged; \`git fsck\` says more.`, "cat-file");
    const label = decode(content.subarray(at, end));
    at = end + 1 + id.length / 2;
    const entry = { id: content.subarray(end + 1, at).toHex(), isTree: /^0?40000 /.test(label) };
    if (!label.startsWith("160000 ")) entries.set(label.slice(label.indexOf(" ") + 1), entry);
  }
  return entries;
}

/** The id that git gives to a file of these bytes. */
export async function blobId(bytes: Uint8Array): Promise<string> {
  const header = new TextEncoder().encode(`blob ${bytes.length}\0`);
  const object = new Uint8Array(header.length + bytes.length);
  object.set(header);
  object.set(bytes, header.length);
  return new Uint8Array(await crypto.subtle.digest("SHA-1", object)).toHex();
}
