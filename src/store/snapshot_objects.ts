/**
 * The snapshots' repository, through isomorphic-git. It holds loose SHA-1 blobs whatever the user's repository is like,
 * since that library misreads some kinds. A text is stored as UTF-8 without a BOM; where the file's own bytes were
 * otherwise, and so had another id, a tag of that name points to the text.
 */
import { promises as files } from "node:fs";
import git from "isomorphic-git";
import { statOf } from "../files.ts";
import { decodeWithBom } from "../text.ts";

/** The library writes in place and never replaces an object, so one that a kill cut short would stay so. */
async function writeFile(path: string, content: Uint8Array | string): Promise<void> {
  const temporary = `${path}.${crypto.randomUUID()}.lock`;
  await files.writeFile(temporary, content);
  await files.rename(temporary, path);
}

const fs = { promises: { ...files, writeFile } };

export async function writeText(gitdir: string, blob: string, text: string): Promise<void> {
  await git.init({ fs, gitdir, bare: true });
  const id = await git.writeBlob({ fs, gitdir, blob: new TextEncoder().encode(text) });
  if (id !== blob) await git.writeRef({ fs, gitdir, ref: `refs/tags/${blob}`, value: id, force: true });
}

/** Null for a damaged object, which is set aside so that the text can be kept again. */
export async function readText(gitdir: string, blob: string): Promise<string | null> {
  const ref = `refs/tags/${blob}`;
  const paths = [ref];
  try {
    const oid = statOf(`${gitdir}/${ref}`) ? await git.resolveRef({ fs, gitdir, ref }) : blob;
    paths.push(`objects/${oid.slice(0, 2)}/${oid.slice(2)}`);
    return decodeWithBom((await git.readBlob({ fs, gitdir, oid })).blob);
  } catch {
    // A file that cannot be opened just now need not be damaged.
    const last = `${gitdir}/${paths.at(-1)}`;
    if (statOf(last)) await files.readFile(last);
    for (const path of paths) await files.rename(`${gitdir}/${path}`, `${gitdir}/${path}.lock`).catch(() => {});
    return null;
  }
}
